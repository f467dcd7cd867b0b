//! Pictures are judged by their pixels, and files by reading them back.

mod colors;
mod files;
mod shapes;
