//! The settings that a player chooses during a match: the twists, and the computer's personality.

use impel::params::{ParamType, Value};

use super::court::SIDES;
use super::settings::{Personality, Settings};
use crate::toys::Control;

const PERSONALITIES: [Personality; 3] =
    [Personality::Rookie, Personality::Steady, Personality::Shark];

impl Settings {
    pub(super) fn controls(&self) -> Vec<Control> {
        let twists = self.twist.iter().zip('1'..='9');
        let twists = twists.map(|(twist, key)| Control::switch(&twist.name, key, twist.enabled));
        let computer = Control::setting("Computer", 'c', self.right_personality.name());
        twists.chain([Control::button("New match", 'n'), computer]).collect()
    }

    pub(super) fn with_next_personality(&self, is_backward: bool) -> Self {
        let step = if is_backward { PERSONALITIES.len() - 1 } else { 1 };
        let next = PERSONALITIES[(self.right_personality as usize + step) % PERSONALITIES.len()];
        Self { left_personality: next, right_personality: next, ..self.clone() }
    }

    /// Switches a twist. One that has paddles switches off any other that has.
    pub(super) fn with_switched(&self, index: usize) -> Self {
        let mut settings = self.clone();
        let Some(chosen) = self.twist.get(index) else { return settings };
        for twist in &mut settings.twist {
            twist.enabled &= chosen.paddles.is_empty() || twist.paddles.is_empty();
        }
        settings.twist[index].enabled = !chosen.enabled;
        settings
    }

    /// These, with each choice as it is `played` wherever they still agree with the `old` text.
    pub(super) fn keeping_choices(&self, old: &Self, played: &Self) -> Self {
        let mut settings = self.clone();
        if self.left_personality == old.left_personality {
            settings.left_personality = played.left_personality;
        }
        if self.right_personality == old.right_personality {
            settings.right_personality = played.right_personality;
        }
        for twist in &mut settings.twist {
            let mut known = old.twist.iter().zip(&played.twist);
            let same =
                known.find(|(old, _)| old.name == twist.name && old.enabled == twist.enabled);
            twist.enabled = same.map_or(twist.enabled, |(_, played)| played.enabled);
        }
        settings
    }

    /// Where these differ from what is `written`.
    pub(super) fn choices(&self, written: &Self) -> Vec<(String, Value)> {
        let sides = (0..2).filter(|&side| self.personality(side) != written.personality(side));
        let personalities = sides.filter_map(|side| {
            Some((format!("{}_personality", SIDES[side]), self.personality(side).write()?))
        });
        let twists = self.twist.iter().zip(&written.twist).enumerate();
        let twists = twists.filter(|(_, (played, written))| played.enabled != written.enabled);
        let twists = twists
            .map(|(index, (played, _))| (format!("twist[{index}].enabled"), played.enabled.into()));
        personalities.chain(twists).collect()
    }
}
