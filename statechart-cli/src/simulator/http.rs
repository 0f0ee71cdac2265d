//! Takes HTTP requests on the loopback address, and gives the page's files or passes on its
//! questions.

use super::workbench::Question;
use crate::io::failure::Failure;
use crate::picture;
use http_body_util::{BodyExt, Full};
use hyper::body::{Bytes, Incoming};
use hyper::header::{CONTENT_TYPE, HOST, ORIGIN};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{HeaderMap, Method, Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::mpsc::Sender;
use tokio::sync::oneshot;

const USUAL_PORT: u16 = 7278;
const LONGEST_BODY: usize = 1 << 20;

const HTML: &str = "text/html; charset=utf-8";
const CSS: &str = "text/css; charset=utf-8";
const FONT: &str = "font/ttf";
const SCRIPT: &str = "text/javascript; charset=utf-8";

macro_rules! files {
    ($($kind:expr => $($name:literal)+;)+) => {
        &[$($((concat!("/", $name), $kind, include_str!(concat!("page/", $name))),)+)+]
    };
}

const FILES: &[(&str, &str, &str)] = files! {
    HTML => "index.html";
    "image/svg+xml" => "icon.svg";
    CSS => "page.css";
    SCRIPT => "api.js" "clock.js" "controls.js" "diagram.js" "dom.js" "inspection.js" "main.js"
        "reports.js" "runs.js" "simulation.js" "states.js" "timeline.js" "times.js";
};

const HEADERS: [(&str, &str); 4] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
         font-src 'self'; \
         connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("cache-control", "no-store"),
];

/// A question, and where its answer goes, as JSON.
pub type Query = (Question, oneshot::Sender<String>);

/// Serves from another thread, until the process ends.
pub fn listen(port: Option<u16>, calls: Sender<Query>) -> Result<SocketAddr, Failure> {
    let listen_on = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let listener = match port {
        Some(port @ 1..) => listen_on(port),
        _ => listen_on(port.unwrap_or(USUAL_PORT)).or_else(|_| listen_on(0)),
    };
    let listener = listener.map_err(|cause| {
        let port = port.unwrap_or(USUAL_PORT);
        Failure::Usage(format!(
            "cannot listen on port {port}: {cause}; `--port 0` picks a free one"
        ))
    })?;
    Ok(spawn(listener, calls)?)
}

fn spawn(listener: TcpListener, calls: Sender<Query>) -> io::Result<SocketAddr> {
    let address = listener.local_addr()?;
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_io()
        .build()?;
    let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
    let serve = async move {
        loop {
            let Ok((stream, _)) = listener.accept().await else {
                // Those that end make room for more.
                tokio::task::yield_now().await;
                continue;
            };
            let _ = stream.set_nodelay(true);
            let calls = calls.clone();
            let service = service_fn(move |request| respond(request, calls.clone()));
            let mut connection = http1::Builder::new();
            tokio::spawn(
                connection
                    .half_close(true)
                    .serve_connection(TokioIo::new(stream), service),
            );
        }
    };
    std::thread::Builder::new().spawn(move || runtime.block_on(serve))?;
    Ok(address)
}

async fn respond(
    request: Request<Incoming>,
    calls: Sender<Query>,
) -> hyper::http::Result<Response<Full<Bytes>>> {
    let (status, kind, body) = match route(request, &calls).await {
        Ok((kind, body)) => (StatusCode::OK, kind, body),
        Err((status, why)) => (status, "text/plain; charset=utf-8", why.into()),
    };
    let mut response = Response::builder().status(status);
    for (name, value) in HEADERS {
        response = response.header(name, value);
    }
    response.header(CONTENT_TYPE, kind).body(body.into())
}

type Refusal = (StatusCode, String);

/// Gives a media type and a body.
async fn route(
    request: Request<Incoming>,
    calls: &Sender<Query>,
) -> Result<(&'static str, Bytes), Refusal> {
    if !is_from_our_page(request.headers()) {
        let why = "the simulator answers only its own page, at 127.0.0.1 or localhost";
        return Err((StatusCode::FORBIDDEN, why.to_owned()));
    }
    let not_found = || (StatusCode::NOT_FOUND, "there is no such page".to_owned());
    match (request.method(), request.uri().path()) {
        (&Method::POST, "/ask") => Ok((
            "application/json",
            ask(request.into_body(), calls).await?.into(),
        )),
        (&Method::GET | &Method::HEAD, "/diagram.css") => Ok((CSS, picture::style_sheet().into())),
        (&Method::GET | &Method::HEAD, "/regular.ttf") => Ok((FONT, picture::FONTS[0].into())),
        (&Method::GET | &Method::HEAD, "/bold.ttf") => Ok((FONT, picture::FONTS[1].into())),
        (&Method::GET | &Method::HEAD, path) => {
            let path = if path == "/" { "/index.html" } else { path };
            let file = FILES.iter().find(|file| file.0 == path);
            let &(_, kind, text) = file.ok_or_else(not_found)?;
            Ok((kind, text.into()))
        }
        _ => Err(not_found()),
    }
}

/// Another site can reach this port through a name of its own, or by a request from its page.
/// Any port will do in `Host`, so that a forwarded one works.
fn is_from_our_page(headers: &HeaderMap) -> bool {
    let Some(host) = headers.get(HOST).and_then(|host| host.to_str().ok()) else {
        return false;
    };
    let (name, port) = host.split_once(':').unwrap_or((host, "80"));
    let mut origins = headers.get_all(ORIGIN).iter();
    (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost"))
        && port.parse::<u16>().is_ok()
        && origins.all(|origin| {
            origin
                .as_bytes()
                .eq_ignore_ascii_case(format!("http://{host}").as_bytes())
        })
}

async fn ask(mut body: Incoming, calls: &Sender<Query>) -> Result<String, Refusal> {
    let bad = |cause: &dyn std::error::Error| (StatusCode::BAD_REQUEST, cause.to_string());
    let mut bytes = Vec::new();
    // One that is too long is still read to its end, or the client would never see the refusal.
    while let Some(frame) = body.frame().await {
        let data = frame.map_err(|cause| bad(&cause))?.into_data();
        if bytes.len() <= LONGEST_BODY {
            bytes.extend_from_slice(&data.unwrap_or_default());
        }
    }
    if bytes.len() > LONGEST_BODY {
        let why = "the run is longer than 1 MiB; use `statechart run` for a script that long";
        return Err((StatusCode::PAYLOAD_TOO_LARGE, why.to_owned()));
    }
    let question = serde_json::from_slice(&bytes).map_err(|cause| bad(&cause))?;
    let (reply, answer) = oneshot::channel();
    // If nobody listens, `reply` is dropped.
    let _ = calls.send((question, reply));
    let stopped = |_| (StatusCode::SERVICE_UNAVAILABLE, "stopped".to_owned());
    answer.await.map_err(stopped)
}
