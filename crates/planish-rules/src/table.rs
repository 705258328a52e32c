//! Reads the lines of a table: families, guards and rules.

use crate::expand::{Family, alternatives, substitute};
use crate::syntax::{Parser, Tree};
use crate::{Case, Contract, lower};

#[derive(Debug, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct Error {
    pub line: usize,
    pub message: String,
}

#[derive(Default)]
pub struct Table {
    /// In the order in which they are tried.
    pub rules: Vec<Rule>,
    pub contracts: Vec<Contract>,
    families: Vec<Family>,
}

pub struct Rule {
    pub name: String,
    pub line: usize,
    /// The rule as it is written, and then the members of its families.
    pub text: String,
    pub cases: Vec<Case>,
}

impl Table {
    pub fn parse(text: &str) -> Result<Table, Error> {
        let mut table = Table::default();
        for (text, line) in text.lines().zip(1..) {
            let text = text.split_once("//").map_or(text, |(code, _)| code).trim();
            let outcome = if text.is_empty() {
                Ok(())
            } else if let Some(text) = text.strip_prefix("family ") {
                table.family(Parser::new(text))
            } else if let Some(text) = text.strip_prefix("guard ") {
                table.contract(Parser::new(text))
            } else {
                table.rule(text, line)
            };
            outcome.map_err(|message| Error { line, message })?;
        }
        Ok(table)
    }

    fn check_is_new(&self, name: &str) -> Result<(), String> {
        let is_taken = self.rules.iter().any(|rule| rule.name == name)
            || self.contracts.iter().any(|contract| contract.name == name)
            || self.families.iter().any(|family| family.name == name);
        if is_taken { Err(format!("`{name}` is defined twice")) } else { Ok(()) }
    }

    fn family(&mut self, mut parser: Parser) -> Result<(), String> {
        let name = parser.atom()?;
        self.check_is_new(&name)?;
        parser.expect("=")?;
        let members = parser.list("|", Parser::atom)?;
        self.families.push(Family { name, members });
        parser.expect_end()
    }

    fn contract(&mut self, mut parser: Parser) -> Result<(), String> {
        let name = parser.atom()?;
        self.check_is_new(&name)?;
        parser.expect("(")?;
        let parameters = parser.list(",", Parser::atom)?;
        parser.expect(")")?;
        let meaning = if parser.eat("means ") { parser.list("&&", Parser::tree)? } else { Vec::new() };
        self.contracts.push(lower::contract(name, parameters, &meaning)?);
        parser.expect_end()
    }

    fn rule(&mut self, text: &str, line: usize) -> Result<(), String> {
        let (name, text) = text.split_once(':').ok_or("expected `family`, `guard`, or a rule's name and a colon")?;
        self.check_is_new(name)?;
        let mut parser = Parser::new(text);
        let pattern = parser.tree()?;
        let guard = if parser.eat("if ") { parser.list("&&", Parser::tree)? } else { Vec::new() };
        parser.expect("=>")?;
        let result = parser.tree()?;
        parser.expect_end()?;

        let is_used =
            |family: &&Family| [&pattern, &result].into_iter().chain(&guard).any(|tree| family.occurs_in(tree));
        let families: Vec<&Family> = self.families.iter().filter(is_used).collect();
        let size = families.first().map_or(1, |family| family.members.len());
        if families.iter().any(|family| family.members.len() != size) {
            return Err("the families of one rule must be of one size".to_owned());
        }
        let mut cases = Vec::new();
        for position in 0..size {
            let chosen = |tree: &Tree| substitute(tree, &families, position);
            let guard: Vec<Tree> = guard.iter().map(chosen).collect();
            for pattern in alternatives(&chosen(&pattern)) {
                cases.push(lower::case(&pattern, &guard, &chosen(&result), &self.contracts)?);
            }
        }
        let mut text = text.trim().to_owned();
        for family in families {
            text += &format!("; {} = {}", family.name, family.members.join("|"));
        }
        self.rules.push(Rule { name: name.to_owned(), line, text, cases });
        Ok(())
    }
}
