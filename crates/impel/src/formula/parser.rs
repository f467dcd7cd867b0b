//! Formula text to a program, by recursive descent.

use super::functions::{NAMES, power};
use super::{Operation, Program, VARIABLES};
use crate::{Error, ErrorKind, Result, limits};

type Operator = (&'static str, fn(f64, f64) -> f64);

pub(super) fn parse(text: &str) -> Result<Program> {
    let program = Program { operations: Vec::new(), height: 0 };
    let mut parser = Parser { text, rest: text, depth: 0, height: 0, program };
    parser.sum()?;
    match parser.peek() {
        None => Ok(parser.program),
        Some(next) if next.is_alphanumeric() || next == '(' => {
            Err(parser.expected("an operator").with_help("write a product with `*`, as in `2 * x`"))
        }
        Some(_) => Err(parser.expected("an operator")),
    }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    depth: usize,
    height: usize,
    program: Program,
}

impl<'a> Parser<'a> {
    fn sum(&mut self) -> Result<()> {
        self.chain(Self::product, [("+", |a, b| a + b), ("-", |a, b| a - b)])
    }

    fn product(&mut self) -> Result<()> {
        self.chain(Self::signed, [("*", |a, b| a * b), ("/", |a, b| a / b)])
    }

    fn chain(
        &mut self,
        operand: fn(&mut Self) -> Result<()>,
        operators: [Operator; 2],
    ) -> Result<()> {
        operand(self)?;
        while let Some((_, function)) = operators.into_iter().find(|(sign, _)| self.eat(sign)) {
            operand(self)?;
            self.emit(Operation::Two(function));
        }
        Ok(())
    }

    /// Every recursion passes through here, so this is where depth is counted.
    fn signed(&mut self) -> Result<()> {
        if self.depth > limits::NESTING {
            let message = format!("the formula nests deeper than the limit of {}", limits::NESTING);
            return Err(Error::new(ErrorKind::Limit, message));
        }
        self.depth += 1;
        if self.eat("-") {
            self.signed()?;
            self.emit(Operation::One(|x| -x));
        } else if self.eat("+") {
            self.signed()?;
        } else {
            self.atom()?;
            if self.eat("^") || self.eat("**") {
                self.signed()?;
                self.emit(Operation::Two(power));
            }
        }
        self.depth -= 1;
        Ok(())
    }

    fn atom(&mut self) -> Result<()> {
        match self.peek() {
            Some('(') => self.arguments("a bracket", 1),
            Some('0'..='9' | '.') => self.number(),
            Some(letter) if letter.is_alphabetic() => self.name(),
            _ => Err(self.expected("a number, a name or `(`")),
        }
    }

    fn number(&mut self) -> Result<()> {
        let start = self.rest;
        self.take_while(|c| c.is_ascii_digit() || c == '.');
        let exponent = self
            .rest
            .strip_prefix(['e', 'E'])
            .map(|rest| rest.strip_prefix(['+', '-']).unwrap_or(rest));
        if let Some(digits) = exponent.filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        {
            self.rest = digits;
            self.take_while(|c| c.is_ascii_digit());
        }
        let digits = &start[..start.len() - self.rest.len()];
        let number = digits.parse().ok().filter(|number: &f64| number.is_finite());
        let number = number
            .ok_or_else(|| Error::invalid(format!("`{digits:.40}` is not a finite number")))?;
        self.emit(Operation::Number(number));
        Ok(())
    }

    fn name(&mut self) -> Result<()> {
        let name = self.take_while(|c| c.is_alphanumeric() || c == '_');
        let variable = VARIABLES.iter().position(|known| *known == name).map(Operation::Variable);
        let named = || NAMES.iter().find(|(known, _)| *known == name).map(|entry| entry.1);
        let operation = variable.or_else(named).ok_or_else(|| {
            Error::invalid(format!("the formula has the unknown name `{name:.40}`"))
                .suggesting(name, VARIABLES.into_iter().chain(NAMES.iter().map(|entry| entry.0)))
        })?;
        if operation.arguments() > 0 {
            self.arguments(name, operation.arguments())?;
        }
        self.emit(operation);
        Ok(())
    }

    fn arguments(&mut self, owner: &str, count: usize) -> Result<()> {
        for index in 0..=count {
            let mark = if index == 0 {
                "("
            } else if index < count {
                ","
            } else {
                ")"
            };
            if !self.eat(mark) {
                let values =
                    if count == 1 { "one value".to_owned() } else { format!("{count} values") };
                return Err(self
                    .expected(&format!("`{mark}`"))
                    .with_help(format!("{owner} takes {values}")));
            }
            if index < count {
                self.sum()?;
            }
        }
        Ok(())
    }

    fn emit(&mut self, operation: Operation) {
        self.height = self.height + 1 - operation.arguments();
        self.program.height = self.program.height.max(self.height);
        self.program.operations.push(operation);
    }

    fn peek(&mut self) -> Option<char> {
        self.rest = self.rest.trim_start();
        self.rest.chars().next()
    }

    fn eat(&mut self, mark: &str) -> bool {
        self.rest.trim_start().strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) =
            self.rest.split_at(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn expected(&mut self, wanted: &str) -> Error {
        let Some(found) = self.peek() else {
            return Error::invalid(format!("the formula ends where it needs {wanted}"));
        };
        let place = self.text[..self.text.len() - self.rest.len()].chars().count() + 1;
        Error::invalid(format!(
            "the formula has `{found}` at character {place}, where it needs {wanted}"
        ))
    }
}
