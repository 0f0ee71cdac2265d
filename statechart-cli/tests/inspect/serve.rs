use crate::Scratch;
use crate::tools::{is_installed, is_present};
use serde_json::{Value, json};
use statechart_tests::served::Served;
use std::path::Path;
use std::process::Command;

const GAME: &str = include_str!("game.sc");

pub struct Server {
    pub scratch: Scratch,
    pub served: Served,
}

impl std::ops::Deref for Server {
    type Target = Served;

    fn deref(&self) -> &Served {
        &self.served
    }
}

impl Server {
    fn new(chart: &str) -> Self {
        Self::with(chart, "serve --port 0")
    }

    pub fn with(chart: &str, line: &str) -> Self {
        let scratch = Scratch::new(chart);
        let served = Served::spawn(scratch.command(line));
        Self { scratch, served }
    }

    fn chart(&self) -> Value {
        self.ask(&json!({"ask": "chart"}))
    }

    fn run(&self, script: &[&str]) -> Value {
        self.ask(&json!({"ask": "run", "machine": "Game", "script": script}))
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.scratch.path(name), text).unwrap();
    }
}

#[test]
fn only_the_simulators_own_page_is_answered() {
    let server = Server::new(GAME);
    let own = server.address();
    assert!(own.starts_with("127.0.0.1:"), "{own}");
    for (headers, expected) in [
        (format!("Host: {own}\r\nOrigin: http://{own}"), 200),
        (
            "Host: localhost:9\r\nOrigin: http://localhost:9".into(),
            200,
        ),
        (
            "Host: LOCALHOST:9\r\nOrigin: http://localhost:9".into(),
            200,
        ),
        (
            format!("Host: {own}\r\nCookie: a={}", "x".repeat(60_000)),
            200,
        ),
        ("Host: other.example".into(), 403),
        ("Host: localhost.other.example:80".into(), 403),
        ("Host: localhost:80@other.example".into(), 403),
        (format!("Host: {own}\r\nOrigin: http://other.example"), 403),
        (format!("Host: {own}\r\nOrigin: http://127.0.0.1:9"), 403),
        (format!("Host: {own}\r\nOrigin: null"), 403),
    ] {
        for what in ["GET /", "POST /ask"] {
            let (status, _) = server.request(what, &headers, r#"{"ask":"chart"}"#);
            assert_eq!(status, expected, "{what} {headers}");
        }
    }
}

#[test]
fn no_file_is_served_but_the_page() {
    let server = Server::new(GAME);
    let (_, page) = server.own_request("GET /", "");
    assert!(page.contains("content-security-policy: default-src 'none';"));
    for path in ["/chart.sc", "/../chart.sc", "/%2e%2e/chart.sc", "/ask"] {
        assert_eq!(server.own_request(&format!("GET {path}"), "").0, 404);
    }
}

#[test]
fn head_is_answered_as_get_is_but_for_the_body() {
    let server = Server::new(GAME);
    let [(_, got), (status, head)] =
        ["GET /", "HEAD /"].map(|request| server.own_request(request, ""));
    let length = got.split_once("\r\n\r\n").unwrap().1.len();
    assert!(status == 200 && head.ends_with("\r\n\r\n"), "{head}");
    assert!(
        head.contains(&format!("content-length: {length}\r")),
        "{head}"
    );
    assert_eq!(server.own_request("HEAD /chart.sc", "").0, 404);
}

#[test]
fn an_ignored_event_says_why() {
    let chart = "machine Game { events { Push, Pop, Far, Spare, End }
        stack S { state A { on Push => push B; on Pop => pop; on Far if in(B) => A; on End => Over; }
                  state B { on Push => push A; } }
        final Over; }";
    let server = Server::new(chart);
    for (script, why) in [
        (
            &["Pop"][..],
            "`A: on Pop => pop`: there is no layer beneath",
        ),
        (&["Far"], "`A: on Far if in(B) => A`: `in(B)` is false"),
        (&["Spare"], "no state takes `Spare`"),
        (
            &["Push", "Push"],
            "`B: on Push => push A`: `A` is on its stack already",
        ),
        (
            &["Push", "Pop"],
            "no active state takes `Pop`, only `A` (suspended)",
        ),
        (&["End", "Pop"], "the machine has ended"),
    ] {
        assert_eq!(
            server.run(script)["steps"][script.len()]["why"],
            json!([why])
        );
    }
}

#[test]
fn the_way_to_a_state_is_a_script_or_a_reason() {
    let chart = "machine Game { choice C { if is_odd => Odd; else => A; } state Odd; state A { on Go => B; } state B; state Lost; }";
    let server = Server::new(chart);
    let way = |state| server.ask(&json!({"ask": "way", "machine": "Game", "state": state}));
    assert_eq!(way("B")["script"], json!(["send Go"]));
    assert_eq!(
        way("Odd")["script"],
        json!(["set is_odd true", "start over"])
    );
    assert_eq!(
        way("Lost"),
        json!({"script": null, "caveat": "No run enters `Lost`."})
    );
}

#[test]
fn a_body_that_is_malformed_or_too_long_is_refused() {
    let server = Server::new(GAME);
    assert_eq!(server.own_request("POST /ask", "{").0, 400);
    assert_eq!(server.own_request("POST /ask", &" ".repeat(2 << 20)).0, 413);
    assert_eq!(server.chart()["machine"]["name"], "Game");
}

#[test]
fn a_run_tells_what_happened_and_where_the_machine_stands() {
    let script = [
        "set has_stamina true",
        "Key(Key::Shift)",
        "advance 1s",
        "Pause",
    ];
    let run = Server::new(GAME).run(&script);
    assert_eq!(run["steps"][2]["moves"], json!(["Walking → Running"]));
    assert_eq!(run["steps"][2]["actions"], json!(["puff"]));
    assert_eq!(
        run["now"],
        json!({
            "active": [1, 6], "suspended": [2, 4], "leaves": ["Paused"], "hasEnded": false,
            "elapsed": "1s", "nextTimer": null, "deferred": [], "vars": [], "given": {},
            "timers": [{"state": "Running", "trigger": "after 3s", "left": "2s", "isFrozen": true}],
            "can": [true, false, false, false, false, true],
            "settings": {"has_stamina": "true", "stun_time": "never", "write": "ok"},
        })
    );
}

#[test]
fn a_run_stops_at_a_line_that_is_at_fault() {
    let run = Server::new(GAME).run(&["Pause", "Strat", "Start"]);
    assert_eq!(
        run["fault"],
        "`Game` has no event `Strat`; did you mean `Start`?"
    );
    assert_eq!(run["now"]["leaves"], json!(["Paused"]));
}

#[test]
fn an_answer_does_not_depend_on_the_scripts_before_it() {
    let lines = [
        "Pause",
        "Start",
        "Hit",
        "Save",
        "set stun_time 2s",
        "advance 1s",
        "oops",
    ];
    let (used, reset) = (Server::new(GAME), Server::new(GAME));
    let mut random = fastrand::Rng::with_seed(1);
    let mut script = Vec::new();
    for _ in 0..100 {
        script.truncate(script.len().saturating_sub(random.usize(..3)));
        script.extend((0..random.usize(..4)).map(|_| lines[random.usize(..lines.len())]));
        reset.run(&["# nothing in common", "# with the next"]);
        assert_eq!(used.run(&script), reset.run(&script), "{script:?}");
        script.retain(|&line| line != "oops");
    }
}

#[test]
fn an_error_keeps_the_last_good_version_and_imports_are_watched() {
    let server = Server::new("machine Game { state Old; }");
    let leaves = || server.run(&[])["now"]["leaves"].clone();
    let revision = || server.ask(&json!({"ask": "revision"}));
    let first = revision();
    server.write(
        "chart.sc",
        "import \"part.sc\"; machine Game { include F; }",
    );
    let second = revision();
    assert!(first != second && second == revision());
    let error = &server.chart()["errors"][0]["text"];
    assert!(error.as_str().unwrap().contains("chart.sc:1:"), "{error}");
    assert_eq!(leaves(), json!(["Old"]));

    for state in ["New", "Newer"] {
        server.write("part.sc", &format!("fragment F {{ state {state}; }}"));
        assert_eq!(server.chart()["errors"], json!([]));
        assert_eq!(leaves(), json!([state]));
    }

    std::fs::remove_file(server.scratch.path("chart.sc")).unwrap();
    assert_eq!(server.chart()["errors"][0]["severity"], "error");
    assert_eq!(leaves(), json!(["Newer"]));
}

#[test]
fn a_file_that_starts_with_errors_is_served() {
    let chart = Server::new("machine M { state A { on Go => B; } }").chart();
    assert_eq!(chart["errors"][0]["message"], "there is no state `B`");
    assert_eq!(chart["machine"], json!(null));
}

#[test]
fn options_pick_the_machine_and_the_port() {
    let server = Server::with(GAME, "serve --port 0 --machine Lamp");
    assert_eq!(server.chart()["machine"]["name"], "Lamp");
    let port = server.address().split_once(':').unwrap().1;
    let error = server.scratch.usage_error(&format!("serve --port {port}"));
    assert!(error.contains("`--port 0` picks a free one"), "{error}");
    let error = server.scratch.usage_error("serve --port 0 --machine Lump");
    assert!(error.contains("has no machine `Lump`"), "{error}");
}

#[test]
fn the_page_works_in_chromium() {
    use_the_page("chromium", || is_installed("chromium", "--version"));
}

#[test]
fn the_page_works_in_firefox() {
    let starts = |name| Command::new(name).arg("--version").output().is_ok();
    use_the_page("firefox", || {
        is_present(starts("firefox-esr") || starts("firefox"), "firefox")
    });
}

fn use_the_page(browser: &str, is_there: impl Fn() -> bool) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let has_driver = folder.join("node_modules/playwright-core").is_dir();
    if is_present(has_driver, "playwright-core") && is_installed("node", "--version") && is_there()
    {
        let mut node = Command::new("node");
        node.arg(folder.join("tests/inspect/browser/all.js"))
            .env("BROWSER", browser)
            .env("TESTS", std::env::current_exe().unwrap());
        let node = node.env("STATECHART", env!("CARGO_BIN_EXE_statechart"));
        let output = node.output().unwrap();
        let text = [output.stdout, output.stderr].concat();
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&text)
        );
    }
}
