//! A mistake in a table is reported with its line.

use planish_rules::Table;

const PRELUDE: &str = "// Three good lines.
family extreme = UMin|UMax
guard at_most(a, b) means a <= b
";

#[test]
fn each_mistake_names_its_line() {
    let mistakes = [
        ("IAdd(x, 0) => x", "expected `family`, `guard`, or a rule's name and a colon"),
        ("r: IAdd(x, 0 => x", "expected `)` before `=> x`"),
        ("r: IAdd(x, 0)", "expected `=>` at the end of the line"),
        ("r: IAdd(x, 0) => x y", "expected the end of the line before `y`"),
        ("r: x => x", "a pattern must start with an opcode"),
        ("r: Add(x, 0) => x", "`Add` is neither an opcode that rules know nor a guard"),
        ("r: Not(x, 0) => x", "Not takes 1, not 2, operands"),
        ("r: IAdd(x, 0) => y", "the pattern names no `y`"),
        ("r: IAdd(x, #x) => x", "`x` names two things"),
        ("r: IAdd(x, width) => x", "`width` cannot name a value"),
        ("r: IAdd(x, y) if y == 0 => x", "`y` is not a constant that the pattern names"),
        ("r: IAdd(x, y) if poison(y) => x", "`poison` is neither an opcode that rules know nor a guard"),
        ("r: UMin(x, y) if at_most(x) => x", "at_most takes 2, not 1, operands"),
        ("r: UMin(x, y) if at_most(x, 1) => x", "`1` is not a value that the pattern names"),
        // A guard that says no promises nothing.
        ("r: UMin(x, y) if !at_most(x, y) => y", "`at_most` is neither an opcode that rules know nor a guard"),
        ("r: FAdd(x, #c) if FAdd(c, c) == 0 => x", "`FAdd(c, c)` is not a binary operation on integers"),
        ("r: UMin(x, y) => UMin|UMax(y, x)", "`UMin|UMax(y, x)` is not one instruction"),
        ("r: UMin(x, y) => Select(ULessThan(x, y), x, y)", "nothing says what type `ULessThan(x, y)` has"),
        ("family extreme = SMin|SMax", "`extreme` is defined twice"),
        ("guard is_zero(a) means b == 0", "the pattern names no `b`"),
    ];
    for (line, message) in mistakes {
        let error = Table::parse(&format!("{PRELUDE}{line}")).err().map(|error| error.to_string());
        assert_eq!(error, Some(format!("line 4: {message}")), "{line}");
    }
}

#[test]
fn families_of_one_rule_go_in_step() {
    let table =
        |members: &str| Table::parse(&format!("{PRELUDE}family other = {members}\nr: extreme(other{{x, _}}, x) => x"));
    let cases = &table("UMax|UMin").unwrap().rules[0].cases;
    let texts: Vec<&str> = cases.iter().map(|case| case.text.trim_end_matches(" => x")).collect();
    assert_eq!(texts, ["UMin(UMax(x, _), x)", "UMin(UMax(_, x), x)", "UMax(UMin(x, _), x)", "UMax(UMin(_, x), x)"]);
    assert_eq!(table("UMax").err().unwrap().to_string(), "line 5: the families of one rule must be of one size");
}
