//! Changes to a rig's world that no player could make. Most wait for the next step.

use gavel_protocol::{Angle, AttributeId, Holder, Input, PlayerId, Value, to_units};
use gavel_sim::{
    Directive, Join, RoomState, Rules, Spawn,
    defs::{HEALTH, Prefab, ValueSource},
};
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
        self.lay(Prefab::Weapon(self.rules.weapons().id(name).unwrap()), Vec3::new(x, 0.0, z));
    }

    pub fn lay_pickup(&mut self, name: &str, x: f32, z: f32) {
        self.lay(Prefab::Pickup(self.rules.pickups().id(name).unwrap()), Vec3::new(x, 0.0, z));
    }

    pub fn place(&mut self, class: &str, x: f32, z: f32) {
        self.lay(Prefab::Character(self.rules.classes().id(class).unwrap()), Vec3::new(x, 0.0, z));
    }

    pub fn lay(&mut self, prefab: Prefab, at: Vec3) {
        self.next.directives.push(Directive::Place(Spawn::new(prefab, at)));
    }

    /// Sets an integer variable of the room.
    pub fn set_flag(&mut self, name: &str, value: i32) {
        let variable = self.world.game().rules().variables().id(name).unwrap();
        let value = ValueSource::Fixed(Some(Value::Integer(value)));
        self.next.directives.push(Directive::SetVariable { player: None, variable, value });
    }

    pub fn flag(&self, name: &str) -> i32 {
        room_flag(self.world.room_state(), self.world.game().rules(), name).unwrap()
    }
}

/// An integer variable of the room, if the game has it.
pub fn room_flag(room: &RoomState, rules: &Rules, name: &str) -> Option<i32> {
    Some(room.variables().integer(rules.variables().id(name)?, Holder::Room, rules))
}
