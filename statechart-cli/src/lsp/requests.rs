//! Takes one of the editor's requests or notifications, and hands it to the code for its method.

use super::client::Client;
use super::workspace::Workspace;
use super::{complete, hover, names, outline, places, rename};
use crate::formatter;
use lsp_server::{ErrorCode, Notification, Request, Response};
use lsp_types as lsp;
use lsp_types::notification::{self, Notification as _};
use lsp_types::request;
use serde_json::{Value, json};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Gives the files that changed.
pub fn take_note(
    workspace: &mut Workspace,
    note: Notification,
) -> serde_json::Result<Vec<lsp::Uri>> {
    use serde_json::from_value;
    Ok(match &*note.method {
        notification::DidOpenTextDocument::METHOD => {
            let document = from_value::<lsp::DidOpenTextDocumentParams>(note.params)?.text_document;
            workspace.set(&document.uri, document.version, &document.text);
            vec![document.uri]
        }
        notification::DidChangeTextDocument::METHOD => {
            let params: lsp::DidChangeTextDocumentParams = from_value(note.params)?;
            if params
                .content_changes
                .iter()
                .any(|change| change.range.is_some())
            {
                return Err(serde::de::Error::custom(
                    "a change must hold the whole text",
                ));
            }
            let document = params.text_document;
            if let Some(change) = params.content_changes.last() {
                workspace.set(&document.uri, document.version, &change.text);
            }
            vec![document.uri]
        }
        notification::DidCloseTextDocument::METHOD => {
            let document =
                from_value::<lsp::DidCloseTextDocumentParams>(note.params)?.text_document;
            workspace.close(&document.uri);
            vec![document.uri]
        }
        notification::DidChangeWatchedFiles::METHOD => {
            let changes = from_value::<lsp::DidChangeWatchedFilesParams>(note.params)?.changes;
            changes.into_iter().map(|change| change.uri).collect()
        }
        _ => Vec::new(),
    })
}

type Refusal = (ErrorCode, String);

pub fn answer(workspace: &Workspace, client: Client, request: Request) -> Response {
    // A fault of ours costs one answer, not the editor's session.
    let result = catch_unwind(AssertUnwindSafe(|| {
        dispatch(workspace, client, &request.method, request.params)
    }));
    let panicked = || {
        Err((
            ErrorCode::InternalError,
            "the server met a fault of its own".to_owned(),
        ))
    };
    match result.unwrap_or_else(|_| panicked()) {
        Ok(value) => Response::new_ok(request.id, value),
        Err((code, message)) => Response::new_err(request.id, code as i32, message),
    }
}

fn dispatch(
    workspace: &Workspace,
    client: Client,
    method: &str,
    params: Value,
) -> Result<Value, Refusal> {
    use request::*;
    match method {
        GotoDefinition::METHOD => call::<GotoDefinition>(params, |params| {
            let locations = names::definitions(workspace, &params.text_document_position_params);
            Ok(locations.map(Into::into))
        }),
        References::METHOD => call::<References>(params, |params| {
            let with_declarations = params.context.include_declaration;
            Ok(names::references(
                workspace,
                &params.text_document_position,
                with_declarations,
            ))
        }),
        PrepareRenameRequest::METHOD => call::<PrepareRenameRequest>(params, |at| {
            Ok(rename::prepare(workspace, &at).map(lsp::PrepareRenameResponse::Range))
        }),
        Rename::METHOD => call::<Rename>(params, |params| {
            rename::rename(workspace, &params.text_document_position, &params.new_name).map(Some)
        }),
        Completion::METHOD => call::<Completion>(params, |params| {
            let items = complete::complete(workspace, &params.text_document_position);
            Ok(items.map(|items| client.completions(items)))
        }),
        HoverRequest::METHOD => call::<HoverRequest>(params, |params| {
            Ok(hover::hover(
                workspace,
                &params.text_document_position_params,
            ))
        }),
        DocumentSymbolRequest::METHOD => call::<DocumentSymbolRequest>(params, |params| {
            let uri = &params.text_document.uri;
            Ok(outline::outline(workspace, uri).map(|tree| client.symbols(tree, uri)))
        }),
        Formatting::METHOD => call::<Formatting>(params, |params| {
            Ok(format(workspace, &params.text_document.uri))
        }),
        _ => Err((
            ErrorCode::MethodNotFound,
            format!("`{method}` is not supported"),
        )),
    }
}

fn call<R: request::Request>(
    params: Value,
    handle: impl FnOnce(R::Params) -> Result<R::Result, String>,
) -> Result<Value, Refusal> {
    let params = serde_json::from_value(params)
        .map_err(|fault| (ErrorCode::InvalidParams, fault.to_string()))?;
    let result = handle(params).map_err(|reason| (ErrorCode::RequestFailed, reason))?;
    Ok(json!(result))
}

/// Nothing for a file with a syntax error, which is already underlined.
fn format(workspace: &Workspace, uri: &lsp::Uri) -> Option<Vec<lsp::TextEdit>> {
    let path = places::path(uri);
    let old = workspace.text(&path)?;
    let new = formatter::format(&path, old.as_bytes()).ok()?;
    let new = formatter::with_line_ends_of(&old, new);
    let is_changed = new != *old;
    Some(Vec::from_iter(
        is_changed.then(|| lsp::TextEdit::new(places::whole(&old), new)),
    ))
}
