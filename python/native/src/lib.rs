//! The module `impel._native`. The Python in `python/src/impel` is the public API and holds the
//! documentation; nothing here is stable. `_native.pyi` has the types.

mod arrays;
mod convert;
mod copies;
mod edits;
mod engine;
mod error;
mod forces;
mod queries;
mod readout;
mod recorder;
mod render;
mod running;
mod source;
mod threads;

use pyo3::prelude::*;

#[pymodule(name = "_native")]
fn native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    impel::internal::avoid_global_pool();
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<engine::Engine>()?;
    module.add_class::<recorder::Recorder>()?;
    module.add_function(wrap_pyfunction!(source::gallery, module)?)?;
    module.add_function(wrap_pyfunction!(source::find_scene, module)?)?;
    module.add_function(wrap_pyfunction!(source::read_bytes, module)?)?;
    module.add_function(wrap_pyfunction!(source::scene_text, module)?)?;
    module.add_function(wrap_pyfunction!(threads::cores, module)?)
}
