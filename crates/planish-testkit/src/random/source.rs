//! A shader's text as a tree, from which statements can be deleted.

use std::fmt;

/// Deleting any `Optional` leaves a program that is still well defined, or one that does not compile.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Node {
    Line(String),
    Optional(Vec<Node>),
}

impl Node {
    pub fn line(text: impl Into<String>) -> Node {
        Node::Line(text.into())
    }

    /// A line that may be deleted.
    pub fn statement(text: impl Into<String>) -> Node {
        Node::Optional(vec![Node::line(text)])
    }
}

/// `head {`, the body and `}`.
pub(super) fn braced(head: &str, body: Vec<Node>) -> Vec<Node> {
    [vec![Node::line(format!("{head} {{"))], body, vec![Node::line("}")]].concat()
}

/// A GLSL compute shader. `to_string` gives its text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source(pub(super) Vec<Node>);

impl Source {
    /// Deletes statements, declarations and functions for as long as `still_fails` holds without them.
    pub fn shrink(mut self, mut still_fails: impl FnMut(&Source) -> bool) -> Source {
        loop {
            let before = self.clone();
            // One level at a time, so that big parts go first, and backwards, so that uses go before declarations.
            let mut depth = 0;
            while let paths @ [_, ..] = &optional_parts(&self.0, depth)[..] {
                for path in paths.iter().rev() {
                    let mut smaller = self.clone();
                    remove(&mut smaller.0, path);
                    if still_fails(&smaller) {
                        self = smaller;
                    }
                }
                depth += 1;
            }
            if self == before {
                return self;
            }
        }
    }
}

/// The path to each `Optional` that lies inside `depth` others.
fn optional_parts(nodes: &[Node], depth: usize) -> Vec<Vec<usize>> {
    let under = |(index, node): (usize, &Node)| match node {
        Node::Line(_) => Vec::new(),
        Node::Optional(_) if depth == 0 => vec![vec![index]],
        Node::Optional(inner) => {
            optional_parts(inner, depth - 1).iter().map(|path| [&[index], &path[..]].concat()).collect()
        }
    };
    nodes.iter().enumerate().flat_map(under).collect()
}

fn remove(nodes: &mut Vec<Node>, path: &[usize]) {
    match &mut nodes[path[0]] {
        Node::Optional(inner) if path.len() > 1 => remove(inner, &path[1..]),
        _ => drop(nodes.remove(path[0])),
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_nodes(f, &self.0, &mut 0)
    }
}

fn write_nodes(f: &mut fmt::Formatter<'_>, nodes: &[Node], indent: &mut usize) -> fmt::Result {
    nodes.iter().try_for_each(|node| match node {
        Node::Optional(inner) => write_nodes(f, inner, indent),
        Node::Line(text) => {
            *indent -= usize::from(text.starts_with('}'));
            writeln!(f, "{}{text}", "    ".repeat(*indent))?;
            *indent += usize::from(text.ends_with('{'));
            Ok(())
        }
    })
}
