//! The output stays small where copying everything would make it exponential.

use planish_ir::text::parse;
use planish_opt::{Config, Goal, optimize};

#[test]
fn a_call_graph_of_exponential_size_stays_small() {
    const LEVELS: usize = 60;
    let mut text = String::from(
        "EntryPoint GLCompute @f0 \"main\"
        @out: ptr<Output, u32> = Variable Output\n",
    );
    for level in 0..LEVELS {
        let call = format!("FunctionCall @f{}", level + 1);
        text += &format!("fn @f{level}() Inline {{ {call}; {call}; Return }}\n");
    }
    text += &format!("fn @f{LEVELS}() {{ Store @out 1u32 Volatile; Return }}");

    for (goal, most_for_each_level) in [(Goal::Speed, 2000), (Goal::Size, 20)] {
        let mut module = parse(&text).unwrap();
        optimize(&mut module, &Config { goal, ..Config::default() }, &mut |_, _, _| {});
        let size: usize = module.functions.values().map(|function| function.body.len()).sum();
        assert!(size <= LEVELS * most_for_each_level, "{size} instructions for {goal:?}");
    }
}
