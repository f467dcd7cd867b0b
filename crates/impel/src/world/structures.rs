//! Adding chains, cloth and soft bodies.
