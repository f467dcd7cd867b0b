//! Chains, cloth and soft bodies, each made in one call.
