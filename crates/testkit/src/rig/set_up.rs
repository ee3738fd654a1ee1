//! Changes to a rig's world that no player could make. Most wait for the next step.

use gavel_protocol::{Angle, AttributeId, Input, PlayerId, to_units};
use gavel_sim::{Directive, Join, defs::HEALTH};
use glam::Vec3;

use super::Rig;

impl Rig {
    pub fn join(&mut self, player: PlayerId) {
        self.next.joins.push(Join::new(player, "tester"));
        self.controls.insert(player, Default::default());
    }

    /// The player leaves on the next step, in which its last command still comes.
    pub fn leave(&mut self, player: PlayerId) {
        self.next.leaves.push(player);
    }

    /// Stands a player on the floor, and has it keep facing that way.
    pub fn put(&mut self, player: PlayerId, x: f32, z: f32, degrees: f32) {
        let yaw = Angle::from_radians(degrees.to_radians());
        self.teleport(player, Vec3::new(x, 0.0, z), yaw);
        self.controls.insert(player, Input::looking(yaw, Angle::default()));
    }

    pub fn teleport(&mut self, player: PlayerId, feet: Vec3, yaw: Angle) {
        self.next.directives.push(Directive::Teleport { player, feet: to_units(feet), yaw });
    }

    pub fn set(&mut self, player: PlayerId, pool: AttributeId, value: f32) {
        self.next.directives.push(Directive::SetPool { player, pool, value });
    }

    pub fn apply(&mut self, player: PlayerId, effect: &str) {
        let effect = self.rules.effects().id(effect).unwrap();
        self.next.directives.push(Directive::ApplyEffect { player, effect });
    }

    /// Applies effects in order, and steps once.
    pub fn affect(&mut self, player: PlayerId, effects: &[&str]) {
        effects.iter().for_each(|effect| self.apply(player, effect));
        self.run(1);
    }

    pub fn kill(&mut self, player: PlayerId) {
        self.set(player, HEALTH, 0.0);
        self.run(1);
        assert!(!self.of(player).is_alive());
    }

    pub fn set_phase(&mut self, phase: &str) {
        self.next.directives.push(Directive::SetPhase(self.rules.phases().id(phase).unwrap()));
    }

    pub fn lay_weapon(&mut self, name: &str, x: f32, z: f32) {
        let (weapon, at) = (self.rules.weapons().id(name).unwrap(), to_units(Vec3::new(x, 0.0, z)));
        self.next.directives.push(Directive::PlaceWeapon { weapon, at });
    }

    pub fn lay_pickup(&mut self, name: &str, x: f32, z: f32) {
        let (pickup, at) = (self.rules.pickups().id(name).unwrap(), to_units(Vec3::new(x, 0.0, z)));
        self.next.directives.push(Directive::PlacePickup { pickup, at });
    }

    pub fn place(&mut self, class: &str, x: f32, z: f32) {
        let (class, feet) =
            (self.rules.classes().id(class).unwrap(), to_units(Vec3::new(x, 0.0, z)));
        let yaw = Angle::default();
        self.next.directives.push(Directive::PlaceCharacter { class, team: None, feet, yaw });
    }
}
