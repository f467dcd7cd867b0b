//! All that the game must remember and impel does not. It is stored with each snapshot.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tally {
    pub health: u32,
    pub kills: u32,
    pub grenades: u32,
    /// Those that the player has yet to send out.
    pub turrets: u32,
    /// The state of the random numbers, which must go back in time with all the rest.
    dice: u32,
}

impl Tally {
    /// One enemy bites once a step, and so needs ten seconds to win.
    pub const FULL_HEALTH: u32 = 600;
    /// Enough grenades and turrets to try each before the first pickup.
    pub const START: Self =
        Self { health: Self::FULL_HEALTH, kills: 0, grenades: 5, turrets: 3, dice: 1 };

    /// A random number from -1 to 1, by Marsaglia's xorshift.
    pub fn roll(&mut self) -> f32 {
        self.dice ^= self.dice << 13;
        self.dice ^= self.dice >> 17;
        self.dice ^= self.dice << 5;
        self.dice as f32 / u32::MAX as f32 * 2.0 - 1.0
    }

    pub fn to_bytes(self) -> Vec<u8> {
        let Self { health, kills, grenades, turrets, dice } = self;
        [health, kills, grenades, turrets, dice].map(u32::to_le_bytes).concat()
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let words: [[u8; 4]; 5] = bytes.as_chunks().0.try_into().ok()?;
        let [health, kills, grenades, turrets, dice] = words.map(u32::from_le_bytes);
        Some(Self { health, kills, grenades, turrets, dice })
    }
}
