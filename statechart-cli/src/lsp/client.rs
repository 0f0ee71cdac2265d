//! Takes what the editor says it can do, and gives it only that.

use lsp_server::Request;
use lsp_types::notification::{DidChangeWatchedFiles, Notification as _};
use lsp_types::request::{RegisterCapability, Request as _};
use lsp_types::{self as lsp, CompletionItemKind, OneOf, SymbolKind};
use serde_json::{Value, json};

#[derive(Clone, Copy, Default)]
pub struct Client {
    watches_files: bool,
    prepares_rename: bool,
    nests_symbols: bool,
    /// Those who list no kinds know only the first 18.
    knows_later_symbols: bool,
    knows_later_completions: bool,
    shows_related_places: bool,
    shows_tags: bool,
}

impl Client {
    pub fn new(capabilities: &Value) -> Self {
        let has = |pointer| {
            let found = capabilities.pointer(pointer);
            found.is_some_and(|value| value == true || value.is_array() || value.is_object())
        };
        Self {
            watches_files: has("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            prepares_rename: has("/textDocument/rename/prepareSupport"),
            nests_symbols: has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            knows_later_symbols: has("/textDocument/documentSymbol/symbolKind/valueSet"),
            knows_later_completions: has("/textDocument/completion/completionItemKind/valueSet"),
            shows_related_places: has("/textDocument/publishDiagnostics/relatedInformation"),
            shows_tags: has("/textDocument/publishDiagnostics/tagSupport"),
        }
    }

    pub fn offer(self) -> lsp::ServerCapabilities {
        let sync = lsp::TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(lsp::TextDocumentSyncKind::FULL),
            ..Default::default()
        };
        lsp::ServerCapabilities {
            text_document_sync: Some(sync.into()),
            definition_provider: Some(OneOf::Left(true)),
            references_provider: Some(OneOf::Left(true)),
            rename_provider: Some(match self.prepares_rename {
                true => OneOf::Right(lsp::RenameOptions {
                    prepare_provider: Some(true),
                    work_done_progress_options: Default::default(),
                }),
                false => OneOf::Left(true),
            }),
            completion_provider: Some(lsp::CompletionOptions {
                trigger_characters: Some(vec![".".to_owned()]),
                ..Default::default()
            }),
            document_symbol_provider: Some(OneOf::Left(true)),
            document_formatting_provider: Some(OneOf::Left(true)),
            hover_provider: Some(true.into()),
            ..Default::default()
        }
    }

    /// Asks to be told of each chart file that is changed, made or deleted.
    pub fn watch_request(self) -> Option<Request> {
        let registration = json!({
            "id": "charts",
            "method": DidChangeWatchedFiles::METHOD,
            "registerOptions": { "watchers": [{ "globPattern": "**/*.sc" }] },
        });
        let (id, method) = (
            "watch".to_owned().into(),
            RegisterCapability::METHOD.to_owned(),
        );
        let params = json!({ "registrations": [registration] });
        self.watches_files.then(|| Request::new(id, method, params))
    }

    pub fn findings(
        self,
        mut params: lsp::PublishDiagnosticsParams,
    ) -> lsp::PublishDiagnosticsParams {
        for finding in &mut params.diagnostics {
            finding.tags.take_if(|_| !self.shows_tags);
            let related = finding
                .related_information
                .take_if(|_| !self.shows_related_places);
            for lsp::DiagnosticRelatedInformation { location, message } in
                related.into_iter().flatten()
            {
                let path = super::places::path(&location.uri);
                let (file, line) = (
                    path.file_name().unwrap_or_default(),
                    location.range.start.line + 1,
                );
                finding.message += &format!("\n{}:{line}: {message}", file.display());
            }
        }
        params
    }

    pub fn completions(self, mut items: Vec<lsp::CompletionItem>) -> lsp::CompletionResponse {
        let kinds = items.iter_mut().filter_map(|item| item.kind.as_mut());
        for kind in kinds.filter(|_| !self.knows_later_completions) {
            if let CompletionItemKind::ENUM_MEMBER
            | CompletionItemKind::EVENT
            | CompletionItemKind::TYPE_PARAMETER = *kind
            {
                *kind = CompletionItemKind::VALUE;
            }
        }
        items.into()
    }

    pub fn symbols(
        self,
        mut tree: Vec<lsp::DocumentSymbol>,
        uri: &lsp::Uri,
    ) -> lsp::DocumentSymbolResponse {
        let mut list = Vec::new();
        self.visit(&mut tree, None, uri, &mut list);
        if self.nests_symbols {
            tree.into()
        } else {
            list.into()
        }
    }

    #[expect(
        deprecated,
        reason = "the protocol's struct cannot be made without the field"
    )]
    fn visit(
        self,
        symbols: &mut [lsp::DocumentSymbol],
        container: Option<&String>,
        uri: &lsp::Uri,
        list: &mut Vec<lsp::SymbolInformation>,
    ) {
        for symbol in symbols {
            if !self.knows_later_symbols
                && matches!(symbol.kind, SymbolKind::ENUM_MEMBER | SymbolKind::EVENT)
            {
                symbol.kind = SymbolKind::CONSTANT;
            }
            list.push(lsp::SymbolInformation {
                name: symbol.name.clone(),
                kind: symbol.kind,
                tags: None,
                deprecated: None,
                location: lsp::Location::new(uri.clone(), symbol.range),
                container_name: container.cloned(),
            });
            let children = symbol.children.as_deref_mut().unwrap_or_default();
            self.visit(children, Some(&symbol.name), uri, list);
        }
    }
}
