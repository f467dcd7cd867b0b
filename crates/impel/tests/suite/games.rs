//! What a game asks of bodies: layers, triggers, goals and bulk writes.
