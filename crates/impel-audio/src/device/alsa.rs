//! A safe handle on an ALSA playback device, and the project's only `unsafe`.
//!
//! The library is loaded when the program runs. Linking to it would need a development package
//! to build, and would stop the program from starting where it is missing.

#![allow(unsafe_code)]

use std::ffi::{CStr, CString, c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::sync::OnceLock;
use std::time::Duration;

use libloading::Library;

const PLAYBACK: c_int = 0;
const NON_BLOCKING: c_int = 1;
const SIGNED_16_BITS: c_int = if cfg!(target_endian = "little") { 2 } else { 3 };
const READ_WRITE_INTERLEAVED: c_int = 3;
/// Recoveries in a row after which the device counts as gone.
const MOST_RECOVERIES: u32 = 8;

type Handle = *mut c_void;
/// The last argument is a `va_list`, which is passed as one word and is never read.
type Logger = extern "C" fn(*const c_char, c_int, *const c_char, c_int, *const c_char, Handle);

/// The functions, with the types that `alsa/pcm.h` and `alsa/error.h` give them.
struct Api {
    open: unsafe extern "C" fn(*mut Handle, *const c_char, c_int, c_int) -> c_int,
    nonblock: unsafe extern "C" fn(Handle, c_int) -> c_int,
    set_params: unsafe extern "C" fn(Handle, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int,
    writei: unsafe extern "C" fn(Handle, *const c_void, c_ulong) -> c_long,
    recover: unsafe extern "C" fn(Handle, c_int, c_int) -> c_int,
    close: unsafe extern "C" fn(Handle) -> c_int,
    strerror: unsafe extern "C" fn(c_int) -> *const c_char,
    set_logger: unsafe extern "C" fn(Logger) -> Option<Logger>,
    /// Keeps the functions above loaded.
    _library: Library,
}

impl Api {
    fn get() -> Result<&'static Self, String> {
        static API: OnceLock<Option<Api>> = OnceLock::new();
        let api = API.get_or_init(|| Self::load().ok()).as_ref();
        api.ok_or_else(|| "ALSA's library, libasound.so.2, is not installed".into())
    }

    fn load() -> Result<Self, libloading::Error> {
        // SAFETY: libasound's initialisers are safe to run on any thread. Each symbol is read at
        // its declared type, which the `.so.2` name guarantees.
        unsafe {
            let library = Library::new("libasound.so.2")?;
            Ok(Self {
                open: *library.get(c"snd_pcm_open")?,
                nonblock: *library.get(c"snd_pcm_nonblock")?,
                set_params: *library.get(c"snd_pcm_set_params")?,
                writei: *library.get(c"snd_pcm_writei")?,
                recover: *library.get(c"snd_pcm_recover")?,
                close: *library.get(c"snd_pcm_close")?,
                strerror: *library.get(c"snd_strerror")?,
                set_logger: *library.get(c"snd_lib_error_set_local")?,
                _library: library,
            })
        }
    }

    fn check(&self, status: c_int) -> Result<(), String> {
        if status >= 0 {
            return Ok(());
        }
        // SAFETY: for any code, this returns a string that ends in NUL; it is copied at once.
        let cause = unsafe { CStr::from_ptr((self.strerror)(status)) };
        Err(format!("ALSA: {}", cause.to_string_lossy()))
    }
}

/// An open stereo device. It holds a raw pointer, so it cannot leave its thread.
pub(super) struct Pcm {
    api: &'static Api,
    handle: Handle,
}

impl Pcm {
    pub fn open(name: &str, rate: u32, buffer: Duration) -> Result<Self, String> {
        // ALSA would print a screenful about a missing card, each time that it is looked for.
        extern "C" fn quiet(
            _: *const c_char,
            _: c_int,
            _: *const c_char,
            _: c_int,
            _: *const c_char,
            _: Handle,
        ) {
        }
        let api = Api::get()?;
        let name = CString::new(name).map_err(|_| "the device's name holds a NUL")?;
        let mut handle = std::ptr::null_mut();
        // SAFETY: the logger lives for ever, and both pointers are valid for the call. Opening
        // without blocking makes a busy device an error rather than a wait.
        api.check(unsafe {
            (api.set_logger)(quiet);
            (api.open)(&raw mut handle, name.as_ptr(), PLAYBACK, NON_BLOCKING)
        })?;
        let pcm = Self { api, handle };
        let (channels, may_resample, microseconds) = (2, 1, buffer.as_micros() as c_uint);
        let (format, access) = (SIGNED_16_BITS, READ_WRITE_INTERLEAVED);
        // SAFETY: the handle is open until `pcm` is dropped.
        api.check(unsafe { (api.nonblock)(handle, 0) })?;
        // SAFETY: as above.
        api.check(unsafe {
            (api.set_params)(handle, format, access, channels, rate, may_resample, microseconds)
        })?;
        Ok(pcm)
    }

    /// Waits until the device has taken all of `frames`, riding out an underrun or a suspend.
    pub fn write(&mut self, mut frames: &[[i16; 2]]) -> Result<(), String> {
        let mut recoveries = 0;
        while !frames.is_empty() {
            let (start, count) = (frames.as_ptr().cast(), frames.len() as c_ulong);
            // SAFETY: the handle is open, and set up for frames of two 16-bit samples, of which
            // `start` points at `count`.
            let status = unsafe { (self.api.writei)(self.handle, start, count) };
            if status > 0 {
                frames = frames.get(status as usize..).unwrap_or_default();
            } else if recoveries < MOST_RECOVERIES {
                recoveries += 1;
                // SAFETY: the handle is open.
                self.api.check(unsafe { (self.api.recover)(self.handle, status as c_int, 1) })?;
            } else {
                return Err("ALSA: it takes no more sound".into());
            }
        }
        Ok(())
    }
}

impl Drop for Pcm {
    fn drop(&mut self) {
        // SAFETY: the handle is open, and is not used again.
        unsafe { (self.api.close)(self.handle) };
    }
}
