//! Parses the expressions of one line. Patterns, guards and results share one grammar.

use std::fmt;

#[derive(Clone, Debug)]
pub enum Tree {
    /// A name or a number.
    Atom(String),
    /// `A|B(x, y)`, or `A|B{x, y}` for either order.
    Call {
        heads: Vec<String>,
        either_order: bool,
        operands: Vec<Tree>,
    },
    /// `name@tree`
    Named(String, Box<Tree>),
    Not(Box<Tree>),
    Infix(Box<Tree>, &'static str, Box<Tree>),
}

/// From the loosest to the tightest.
const OPERATORS: [&[&str]; 3] = [&["<=", "<", ">=", ">", "==", "!="], &["+", "-"], &["*", "&"]];

pub struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Parser<'a> {
        Parser { rest: text.trim() }
    }

    /// Skips `token` if it comes next.
    pub fn eat(&mut self, token: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(token) else { return false };
        self.rest = rest.trim_start();
        true
    }

    pub fn expect(&mut self, token: &str) -> Result<(), String> {
        if self.eat(token) { Ok(()) } else { Err(self.unexpected(&format!("`{}`", token.trim()))) }
    }

    pub fn expect_end(&self) -> Result<(), String> {
        if self.rest.is_empty() { Ok(()) } else { Err(self.unexpected("the end of the line")) }
    }

    fn unexpected(&self, wanted: &str) -> String {
        match self.rest {
            "" => format!("expected {wanted} at the end of the line"),
            rest => format!("expected {wanted} before `{rest}`"),
        }
    }

    pub fn atom(&mut self) -> Result<String, String> {
        let body = self.rest.strip_prefix(['#', '-']).unwrap_or(self.rest);
        let after = body.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_' || c == '.');
        if after.len() == body.len() {
            return Err(self.unexpected("a name or a number"));
        }
        let atom = self.rest[..self.rest.len() - after.len()].to_owned();
        self.rest = after.trim_start();
        Ok(atom)
    }

    /// One or more items, with `separator` between them.
    pub fn list<T>(&mut self, separator: &str, item: fn(&mut Self) -> Result<T, String>) -> Result<Vec<T>, String> {
        let mut items = vec![item(self)?];
        while self.eat(separator) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub fn tree(&mut self) -> Result<Tree, String> {
        self.infix(0)
    }

    fn infix(&mut self, level: usize) -> Result<Tree, String> {
        let Some(operators) = OPERATORS.get(level) else { return self.primary() };
        let mut left = self.infix(level + 1)?;
        while !self.rest.starts_with("&&")
            && let Some(operator) = operators.iter().find(|operator| self.eat(operator))
        {
            left = Tree::Infix(Box::new(left), operator, Box::new(self.infix(level + 1)?));
        }
        Ok(left)
    }

    fn primary(&mut self) -> Result<Tree, String> {
        if self.eat("!") {
            return Ok(Tree::Not(Box::new(self.primary()?)));
        }
        let mut heads = self.list("|", Parser::atom)?;
        for (open, close) in [("(", ")"), ("{", "}")] {
            if self.eat(open) {
                let operands = self.list(",", Parser::tree)?;
                self.expect(close)?;
                return Ok(Tree::Call { heads, either_order: open == "{", operands });
            }
        }
        if heads.len() > 1 {
            return Err(self.unexpected("operands"));
        }
        let atom = heads.remove(0);
        if self.eat("@") { Ok(Tree::Named(atom, Box::new(self.primary()?))) } else { Ok(Tree::Atom(atom)) }
    }
}

pub fn joined(trees: &[Tree], separator: &str) -> String {
    trees.iter().map(Tree::to_string).collect::<Vec<_>>().join(separator)
}

impl fmt::Display for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Tree::Atom(atom) => f.write_str(atom),
            Tree::Call { heads, either_order, operands } => {
                let (open, close) = if *either_order { ('{', '}') } else { ('(', ')') };
                write!(f, "{}{open}{}{close}", heads.join("|"), joined(operands, ", "))
            }
            Tree::Named(name, tree) => write!(f, "{name}@{tree}"),
            Tree::Not(tree) => write!(f, "!{tree}"),
            Tree::Infix(left, operator, right) => write!(f, "{left} {operator} {right}"),
        }
    }
}
