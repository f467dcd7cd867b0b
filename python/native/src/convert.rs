//! Python's plain data to the engine's, and back.

use impel::Error;
use impel::limits::NESTING;
use impel::params::{ParamType, Value};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyMapping, PyString, PyTuple};
use pyo3::{IntoPyObjectExt, intern};

use crate::error::Failure;

/// A value that crosses the boundary.
#[derive(Clone)]
pub struct Data(pub Value);

impl Data {
    /// As a number or another simple type, which errors call `name`.
    pub fn read<T: ParamType>(&self, name: &str) -> impel::Result<T> {
        T::read(&self.0).map_err(|error| error.at(name))
    }
}

impl<'py> FromPyObject<'_, 'py> for Data {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        Ok(Self(from_python(&object, 0).map_err(|fault| match fault {
            Fault::Refused(error) => Failure::from(error).into(),
            Fault::Raised(error) => error,
        })?))
    }
}

impl<'py> IntoPyObject<'py> for Data {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        to_python(py, &self.0)
    }
}

/// The case of an enum that a word names.
pub fn choice<T: ParamType>(word: &str) -> impel::Result<T> {
    T::read(&word.into())
}

/// Ids as NumPy's usual integers. None is ever large enough to change.
pub fn signed(ids: impl IntoIterator<Item = u64>) -> Vec<i64> {
    ids.into_iter().map(u64::cast_signed).collect()
}

/// Why an object could not be read. A refusal still gathers the keys that lead to it.
enum Fault {
    Refused(Error),
    Raised(PyErr),
}

impl Fault {
    fn refused(message: impl Into<String>) -> Self {
        Self::Refused(Error::invalid(message.into()))
    }

    fn at(self, step: impl Into<impel::PathStep>) -> Self {
        match self {
            Self::Refused(error) => Self::Refused(error.at(step)),
            raised => raised,
        }
    }
}

impl From<PyErr> for Fault {
    fn from(error: PyErr) -> Self {
        Self::Raised(error)
    }
}

fn from_python(object: &Bound<'_, PyAny>, depth: usize) -> Result<Value, Fault> {
    let py = object.py();
    if let Ok(flag) = object.cast::<PyBool>() {
        Ok(flag.is_true().into())
    } else if let Ok(number) = object.cast::<PyFloat>() {
        Ok(number.value().into())
    } else if object.is_instance_of::<PyInt>() {
        // Only a body's `data` takes a number past `i64`, and it does so as digits.
        let digits = |_| object.extract::<u64>().map(|large| large.to_string().into());
        let whole = object.extract().map(Value::Integer).or_else(digits);
        whole.map_err(|_| Fault::refused("does not fit in 64 bits"))
    } else if let Ok(text) = object.cast::<PyString>() {
        let text = text.to_str().map_err(|_| Fault::refused("is not valid Unicode"))?;
        Ok(text.into())
    } else if depth > NESTING {
        Err(Fault::refused(format!("nesting is limited to {NESTING} levels")))
    } else if object.is_instance_of::<PyList>() || object.is_instance_of::<PyTuple>() {
        let item = |(index, item): (usize, PyResult<Bound<'_, PyAny>>)| {
            from_python(&item?, depth + 1).map_err(|fault| fault.at(index))
        };
        object.try_iter()?.enumerate().map(item).collect()
    } else if let Ok(mapping) = object.cast::<PyMapping>() {
        table(mapping, depth)
    } else if let Some(plain) = plain_form(object)? {
        from_python(&plain, depth + 1)
    } else {
        let kind = if object.is_none() {
            intern!(py, "None").clone()
        } else {
            object.get_type().name()?
        };
        Err(Fault::refused(format!("expected plain data, not {kind}")))
    }
}

/// What an array, a NumPy number or a path stands for.
fn plain_form<'py>(object: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyAny>>> {
    for method in ["tolist", "__fspath__"] {
        if let Some(method) = object.getattr_opt(method)? {
            return method.call0().map(Some);
        }
    }
    Ok(None)
}

/// A key whose value is `None` is not given.
fn table(mapping: &Bound<'_, PyMapping>, depth: usize) -> Result<Value, Fault> {
    let mut keys = Vec::new();
    for entry in mapping.items()? {
        let (key, item): (Bound<'_, PyAny>, Bound<'_, PyAny>) = entry.extract()?;
        let Ok(key) = key.extract::<String>() else {
            return Err(Fault::refused(format!("a key must be text, not {}", key.repr()?)));
        };
        if !item.is_none() {
            let item = from_python(&item, depth + 1).map_err(|fault| fault.at(key.as_str()))?;
            keys.push((key, item));
        }
    }
    Ok(Value::Table(keys))
}

fn to_python<'py>(py: Python<'py>, value: &Value) -> PyResult<Bound<'py, PyAny>> {
    match value {
        Value::Bool(flag) => flag.into_bound_py_any(py),
        Value::Integer(whole) => whole.into_bound_py_any(py),
        Value::Number(number) => number.into_bound_py_any(py),
        Value::Text(text) => text.into_bound_py_any(py),
        Value::List(items) => {
            let items: PyResult<Vec<_>> = items.iter().map(|item| to_python(py, item)).collect();
            items?.into_bound_py_any(py)
        }
        Value::Table(keys) => {
            let table = PyDict::new(py);
            for (key, item) in keys {
                table.set_item(PyString::intern(py, key), to_python(py, item)?)?;
            }
            Ok(table.into_any())
        }
    }
}
