fn main() -> Result<(), statechart_dsl::Error> {
    statechart_dsl::compile("charts")
}
