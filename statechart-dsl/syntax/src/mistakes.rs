//! Takes what the grammar matched as a slip or as junk, and gives the error in the user's words.

use crate::generated::{Grammar, Rule};
use crate::printed::{is_operator, print};
use crate::token::{Run, TokenKind, Tokens};
use crate::tree::Moment;
use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};
use statechart_source::finding::Finding;
use statechart_source::suggest;

const TRANSITION: &str = "a transition is written `on Event if guard => Target do action;`";

const ITEM_WORDS: &[&str] = &[
    "state",
    "on",
    "enter",
    "exit",
    "after",
    "every",
    "always",
    "if",
    "else",
    "parallel",
    "stack",
    "final",
    "choice",
    "history",
    "deep",
    "overlay",
    "initial",
    "suspend",
    "resume",
    "during",
    "let",
    "defer",
    "include",
    "events",
    "action",
    "guard",
    "hook",
    "view",
    "clock",
    "queue",
    "error",
    "context",
    "assert",
    "machine",
    "fragment",
    "import",
    "pub",
    "async",
    "first",
    "timer",
    "internal",
    "var",
    "stopwatch",
    "task",
    "const",
    "child",
    "children",
];

/// The error for a match of `rule` at `run`, if that rule is a mistake. `whole` is the document.
pub fn explain(tokens: &Tokens, rule: Rule, run: Run, whole: Run) -> Option<Finding> {
    let error = |message: &str| Finding::invalid(tokens.span(run), message);
    Some(match rule {
        Rule::junk => junk(tokens, run, whole),
        Rule::junk_arm => error("expected an arm")
            .help("an arm is written `Ok(value) if guard => Target do action;`"),
        Rule::slip_comma => {
            error("expected `;`, found `,`").help("an arm ends with `;`, like any transition")
        }
        Rule::slip_arrow => error("expected `=>`, found `->`").help("write `=>` before a target"),
        Rule::slip_brackets => error("a guard is not written in square brackets")
            .help(format!("write `if {}`", tokens.spell(run.inside()))),
        Rule::slip_slash => error("expected `do`, found `/`").help("write `do` before actions"),
        Rule::slip_no_do => error("expected `do` here").help("write `do` before actions"),
        Rule::slip_initial => {
            let found = tokens.spell(run);
            error(&format!("expected a state's name, found `{found}`"))
                .help(format!("remove `{found}`: `initial Idle;`"))
        }
        Rule::slip_moment => {
            let found = tokens.text(run.start);
            let meant = if Moment::from_word(found) == Moment::Exit {
                "exit"
            } else {
                "enter"
            };
            error(&format!("expected `{meant}`, found `{found}`"))
                .help(format!("write `{meant} do action;`"))
        }
        Rule::slip_no_semicolon => {
            let help = match tokens.text(run.end) {
                "if" => {
                    "end the item with `;`; if the `if` is its guard, that goes before `=>` and `do`"
                }
                _ => "end the item with `;`",
            };
            error("expected `;` after this").help(help)
        }
        _ => return None,
    })
}

fn junk(tokens: &Tokens, run: Run, whole: Run) -> Finding {
    let (_, item) = tokens.split_attributes(run);
    if item.is_empty() {
        return Finding::invalid(tokens.span(run), "expected an item after this").help(
            "docs and attributes go before what they describe; a plain comment begins with `//`",
        );
    }
    if !ITEM_WORDS.contains(&tokens.text(item.start)) {
        return unknown_item(tokens, item);
    }
    let (at, expected) = furthest_failure(tokens, item);
    let (found, place) = if at < whole.end {
        let place = Run::new(at, at + 1 + usize::from(is_operator(tokens, at)));
        (describe_token(tokens, place), place)
    } else {
        ("the end".to_owned(), Run::single(whole.end - 1))
    };
    let message = match &expected[..] {
        [] => format!("unexpected {found}"),
        [only] => format!("expected {only}, found {found}"),
        [most @ .., last] => format!("expected {} or {last}, found {found}", most.join(", ")),
    };
    let help = fix(tokens, item, at).unwrap_or_else(|| usage(tokens.text(item.start)));
    Finding::invalid(tokens.span(place), message).help(help)
}

fn describe_token(tokens: &Tokens, token: Run) -> String {
    match tokens[token.start].kind {
        TokenKind::Doc => "a doc comment".to_owned(),
        TokenKind::Quoted => "a quotation".to_owned(),
        _ => format!("`{}`", tokens.spell(token)),
    }
}

/// Parses `item` again without the way out through `junk`.
fn furthest_failure(tokens: &Tokens, item: Run) -> (usize, Vec<&'static str>) {
    let printed = print(tokens, item);
    let Err(error) = Grammar::parse(Rule::item, &printed.text) else {
        return (item.end, vec!["`;`"]);
    };
    let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
    let mut expected = Vec::new();
    if let ErrorVariant::ParsingError { positives, .. } = error.variant {
        expected.extend(positives.into_iter().filter_map(describe_rule));
    }
    expected.sort();
    expected.dedup();
    // A failure at the very start is that of a word the grammar does not name: the second.
    let at = printed.token_at(offset).max(item.start + 1);
    (at, if offset == 0 { Vec::new() } else { expected })
}

/// Punctuation that could only make the last part longer is left out.
fn describe_rule(rule: Rule) -> Option<&'static str> {
    Some(match rule {
        Rule::name | Rule::signal => "a name",
        Rule::path | Rule::targets | Rule::effect => "a state's name",
        Rule::guard => "a guard",
        Rule::work | Rule::restart | Rule::stop | Rule::assignment => "an action",
        Rule::time => "a time",
        Rule::more_than => "`more than`",
        Rule::rust | Rule::assigned => "a type or value",
        Rule::string => "a file's name in quotes",
        Rule::claim => "`never`, `reachable`, `recoverable`, `handled` or `on`",
        Rule::state_kind => "`state`",
        Rule::body | Rule::arms => "`{`",
        Rule::if_ => "`if`",
        Rule::do_ | Rule::doing | Rule::actions => "`do`",
        Rule::arrow => "`=>`",
        Rule::semicolon => "`;`",
        Rule::colon => "`:`",
        Rule::close => "`)`",
        _ => return None,
    })
}

/// The fix for a known slip at the token `at`.
fn fix(tokens: &Tokens, item: Run, at: usize) -> Option<&'static str> {
    let before = Run::new(item.start, at.min(item.end));
    let last_part = tokens.trees(before).filter_map(|at| match tokens.text(at) {
        "=" if tokens.is_pair(at, "=>") => Some("=>"),
        word @ ("on" | "if" | "do" | "after" | "every" | "let" | "initial") => Some(word),
        _ => None,
    });
    Some(match (last_part.last()?, tokens.text(at)) {
        ("let", _) if tokens.text(at - 1) == "mut" => {
            "remove `mut`: a state's data is always mutable"
        }
        ("let", "=" | ";") => "a state's data needs its type: `let lives: u8 = 3;`",
        ("on", ",") => "separate events with `|`",
        ("on", "|") => "separate events with one `|`",
        ("on", "*") => "`on _` takes any event",
        ("on", "." | "-") => {
            "an event has a Rust name; `#[name = \"door.open\"]` on it in `events` gives it any other"
        }
        ("on", ":") if tokens.is_pair(at, "::") => "write the event's name alone",
        ("=>" | "initial", ":") => "separate a parent from its child with `.`",
        ("=>" | "initial", ",") => "join targets in different regions with `&`",
        ("if", "and") => "write `&&`",
        ("if", "or") => "write `||`",
        ("if", _) if tokens.text(at - 1) == "not" => "write `!`",
        ("if", _) if tokens.text(at - 1) == "in" => "write `in(State)`",
        ("do", "=") if tokens.is_pair(at, "=>") => "the target goes before `do`",
        ("do", "." | "=" | "+" | "-" | "!" | ":") => "Rust goes in braces: `do { *count += 1 }`",
        ("after" | "every", "," | "(" | "-") => "a time is written `250ms`, `1.5s` or `150 ticks`",
        _ => return None,
    })
}

fn usage(keyword: &str) -> &'static str {
    match keyword {
        "state" | "parallel" | "stack" | "final" => {
            "a state is written `state Name;` or `state Name { … }`"
        }
        "overlay" => "an overlay is written `overlay state Name { … }`",
        "choice" => "a choice is written `choice Name { if guard => A; else => B; }`",
        "history" | "deep" => {
            "a history is written `history Name;` or `deep history Name => Default;`"
        }
        "initial" => "write `initial State;` or `initial State do action;`",
        "enter" | "exit" | "suspend" | "resume" => {
            "actions are written `enter do first, second(argument);`"
        }
        "during" => "write `during hook do action;`",
        "after" | "every" => "a timer is written `after 250ms => Target;` or `every 1s do action;`",
        "let" => "data is written `let name: Type = value;`",
        "var" => "write `var tries: 0..=3;`, `var level: 0..=9 = 5;` or `var warned: bool;`",
        "stopwatch" => "write `stopwatch waited;`",
        "task" => "a task is written `task dial(address) => Dialled;`, with an event after `=>`",
        "defer" => "write `defer A | B;`",
        "include" => "write `include Fragment;`; a file comes in with `import \"file.sc\";`",
        "import" => "write `import \"file.sc\";`",
        "fragment" => "write `fragment Name { … }` or `fragment Name(parameter) { … }`",
        "first" => "`first` goes before `on`, `always` or `if`: `first on Event => Target;`",
        "timer" => "a timer is named like this: `timer resend after 1s do action;`",
        "internal" => "write `internal events { Pressed, Trip(Cause) }`",
        "events" => "write `events { Start, Hit(u32) }`",
        "action" | "guard" | "hook" | "view" => "a signature is written `action name(count: u32);`",
        "clock" => "write `clock 60hz;` or `clock wall;`",
        "child" | "children" => {
            "write `child fuse: Fuse(length);` or `children minions: Vec<Minion> = spawn();`"
        }
        "queue" => "write `queue 32;`",
        "const" => "write `const STUN = 3s;` or `const TRIES: u8 = 5;`",
        "error" => "write `error Type;`",
        "context" => "write `context cx: Type;`",
        "assert" => "write `assert never in(A) && in(B);` or `assert on Event => in(A);`",
        "machine" | "pub" | "async" => {
            "a machine is written `pub async machine Name { … }`, with or without `pub` and `async`"
        }
        _ => TRANSITION,
    }
}

fn unknown_item(tokens: &Tokens, item: Run) -> Finding {
    let first = Run::new(
        item.start,
        item.start + 1 + usize::from(is_operator(tokens, item.start)),
    );
    let word = tokens.text(item.start);
    let has_arrow = |at| tokens.is_pair(at, "=>") || tokens.is_pair(at, "->");
    let help = match word {
        "#" | "%" => Some("a comment begins with `//`".to_owned()),
        "," => Some("remove it: an item ends with `;` or `}`".to_owned()),
        "=" | "-" if has_arrow(item.start) => {
            Some("with no trigger, write `always => Target;`".to_owned())
        }
        "use" => {
            Some("Rust's names are those in scope where the chart is; put `use` there".to_owned())
        }
        "region" => Some("each `state` in a `parallel` is a region".to_owned()),
        "shallow" => Some("a plain `history` is shallow".to_owned()),
        "do" => Some("write `enter do …;`, or `during hook do …;`".to_owned()),
        "<" => Some("SCXML is read from a file whose name ends in `.scxml`".to_owned()),
        _ => suggest::did_you_mean(word, ITEM_WORDS.iter().copied()),
    };
    let help = help.unwrap_or_else(|| match tokens.trees(item).any(has_arrow) {
        true => TRANSITION.to_owned(),
        false => {
            "an item begins with a word such as `machine`, `state`, `on` or `enter`".to_owned()
        }
    });
    let message = format!("expected an item, found {}", describe_token(tokens, first));
    Finding::invalid(tokens.span(first), message).help(help)
}
