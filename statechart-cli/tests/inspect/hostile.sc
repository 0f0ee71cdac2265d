/// Quotes " ' <b>&amp; \N \ ]]> end\
/// second line é 漢
#[allow(statechart::all)]
machine Hostile {
    events { Go, Key(&'static str), Later }
    /// <script>alert("x")</script> \G
    #[name = "q\"uote' <b>&amp; \\N \\"]
    state A {
        defer Later;
        enter do say("**x** __y__ //z// --w-- %getenv(\"HOME\") $$a$$ #35; `t`");
        on Key("<&\\n\"> direction LR") => B do say("a;b:::c --> d");
        exit do say("a;b: %%{init}%% <<fork>> }");
    }
    #[name = "new\nline\u{1} é Ж 漢 ]"]
    state B { #[name = "]"] state C { on Go => D; } state D { on Go => E; } }
    #[name = "@enduml !include x [[a]]"] final E;
}
