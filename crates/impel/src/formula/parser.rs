//! Formula text to a program, by recursive descent.

use super::functions::{FUNCTIONS, is_true, power};
use super::{Name, Operation, Program};
use crate::{Error, ErrorKind, Result, limits};

type Operator = (&'static str, fn(f64, f64) -> f64);

pub(super) const KEYWORDS: [&str; 3] = ["and", "or", "not"];

/// A sign comes before any that it starts with.
const COMPARISONS: [Operator; 6] = [
    ("<=", |a, b| f64::from(a <= b)),
    (">=", |a, b| f64::from(a >= b)),
    ("==", |a, b| f64::from(a == b)),
    ("!=", |a, b| f64::from(a != b)),
    ("<", |a, b| f64::from(a < b)),
    (">", |a, b| f64::from(a > b)),
];

pub(super) fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

pub(super) fn parse(text: &str) -> Result<Program> {
    let program = Program { operations: Vec::new(), height: 0, names: Vec::new() };
    let mut parser = Parser { text, rest: text, depth: 0, height: 0, program };
    parser.either()?;
    match parser.peek() {
        None => Ok(parser.program),
        Some(_) => Err(parser.expected_operator("an operator")),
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
    fn either(&mut self) -> Result<()> {
        self.chain(Self::both, &[("or", |a, b| f64::from(is_true(a) || is_true(b)))])
    }

    fn both(&mut self) -> Result<()> {
        self.chain(Self::negated, &[("and", |a, b| f64::from(is_true(a) && is_true(b)))])
    }

    fn negated(&mut self) -> Result<()> {
        if !self.eat("not") {
            return self.comparison();
        }
        self.nested(Self::negated)?;
        self.emit(Operation::One(|test| f64::from(!is_true(test))));
        Ok(())
    }

    /// `a < b < c` is left unread, since it would not mean what it does on paper.
    fn comparison(&mut self) -> Result<()> {
        self.sum()?;
        self.operate(Self::sum, &COMPARISONS).map(drop)
    }

    fn sum(&mut self) -> Result<()> {
        self.chain(Self::product, &[("+", |a, b| a + b), ("-", |a, b| a - b)])
    }

    fn product(&mut self) -> Result<()> {
        self.chain(
            |parser| parser.nested(Self::signed),
            &[("*", |a, b| a * b), ("/", |a, b| a / b)],
        )
    }

    fn chain(
        &mut self,
        operand: fn(&mut Self) -> Result<()>,
        operators: &[Operator],
    ) -> Result<()> {
        operand(self)?;
        while self.operate(operand, operators)? {}
        Ok(())
    }

    /// Reads one of `operators` and what follows it, if one comes next.
    fn operate(
        &mut self,
        operand: fn(&mut Self) -> Result<()>,
        operators: &[Operator],
    ) -> Result<bool> {
        let Some(&(_, function)) = operators.iter().find(|(sign, _)| self.eat(sign)) else {
            return Ok(false);
        };
        operand(self)?;
        self.emit(Operation::Two(function));
        Ok(true)
    }

    /// Every recursion passes through here, so this is where depth is counted.
    fn nested(&mut self, read: fn(&mut Self) -> Result<()>) -> Result<()> {
        if self.depth > limits::NESTING {
            let message = format!("the formula nests deeper than the limit of {}", limits::NESTING);
            return Err(Error::new(ErrorKind::Limit, message));
        }
        self.depth += 1;
        read(self)?;
        self.depth -= 1;
        Ok(())
    }

    fn signed(&mut self) -> Result<()> {
        if self.eat("-") {
            self.nested(Self::signed)?;
            self.emit(Operation::One(|x| -x));
        } else if self.eat("+") {
            self.nested(Self::signed)?;
        } else {
            self.atom()?;
            if self.eat("^") || self.eat("**") {
                self.nested(Self::signed)?;
                self.emit(Operation::Two(power));
            }
        }
        Ok(())
    }

    fn atom(&mut self) -> Result<()> {
        match self.peek() {
            Some('(') => self.arguments("a bracket", Some(1)).map(drop),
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
        if KEYWORDS.iter().any(|word| self.after(word).is_some()) {
            return Err(self.expected("a number, a name or `(`"));
        }
        let text = self.take_while(is_in_name);
        let is_call = self.peek() == Some('(');
        if let Some(&(_, function)) = FUNCTIONS.iter().find(|(name, _)| is_call && *name == text) {
            self.arguments(text, Some(function.arguments()))?;
            self.emit(function);
            return Ok(());
        }
        let arguments = if is_call { self.arguments(text, None)? } else { 0 };
        let name = Name { text: text.to_owned(), arguments };
        let names = &mut self.program.names;
        let slot = names.iter().position(|known| *known == name).unwrap_or(names.len());
        if slot == limits::FORMULA_NAMES {
            let message = format!("the formula has more than {slot} different names");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        names.extend((slot == names.len()).then_some(name));
        self.emit(Operation::Name { slot: slot as u32, arguments: arguments as u32 });
        Ok(())
    }

    /// Reads a list in brackets, and gives its length.
    fn arguments(&mut self, owner: &str, wanted: Option<usize>) -> Result<usize> {
        self.eat("(");
        let mut count = 0;
        loop {
            self.either()?;
            count += 1;
            let needs_more = wanted.is_some_and(|wanted| count < wanted);
            if !needs_more && self.eat(")") {
                return Ok(count);
            }
            if wanted != Some(count) && self.eat(",") {
                continue;
            }
            let error = self.expected_operator(if needs_more { "`,`" } else { "`)`" });
            return Err(match wanted.filter(|_| error.help().is_none()) {
                Some(1) => error.with_help(format!("{owner} takes one value")),
                Some(wanted) => error.with_help(format!("{owner} takes {wanted} values")),
                None => error,
            });
        }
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

    /// The text after `mark`, if that comes next. A word must not run on into a longer one.
    fn after(&self, mark: &str) -> Option<&'a str> {
        let rest = self.rest.trim_start().strip_prefix(mark)?;
        (!(mark.ends_with(is_in_name) && rest.starts_with(is_in_name))).then_some(rest)
    }

    fn eat(&mut self, mark: &str) -> bool {
        self.after(mark).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) =
            self.rest.split_at(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    /// The error for what follows a whole value, with help for the habits of other languages.
    fn expected_operator(&mut self, wanted: &str) -> Error {
        let error = self.expected(wanted);
        error.clone().with_help(match self.peek() {
            Some('<' | '>') => "join comparisons with `and`, as in `0 < x and x < 1`",
            Some('=') => "to compare, write `==`",
            Some('&' | '|') => "write `and` or `or`",
            Some('%') => "for a remainder, write `mod(a, b)`",
            Some('?') => "for a choice, write `if(test, yes, no)`",
            Some(next) if is_in_name(next) || next == '(' => {
                "write a product with `*`, as in `2 * x`"
            }
            _ => return error,
        })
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
