//! The client's datagram.

use gavel_protocol::{
    ActionId, Angle, Buttons, Command, EntityId, Epoch, Input, InputPacket, Intent, IntentSeq,
    Life, Moment, Tick,
};
use proptest::{collection::vec, prelude::*};

use crate::seeded;

fn input() -> impl Strategy<Value = Input> {
    any::<(i8, i8, u16, u16, u8)>().prop_map(|(forward, right, yaw, pitch, buttons)| {
        let looking = Input::looking(Angle::from(yaw), Angle::from(pitch));
        looking.moving(forward, right).holding(Buttons(buttons))
    })
}

prop_compose! {
    fn packet()(
        (epoch, ack, first_seq) in any::<(u8, Option<u32>, u16)>(),
        start in prop_oneof![any::<u32>(), Just(u32::MAX - 3)],
        commands in vec((1..1_u32 << 20, any::<(u16, Option<u16>)>(), input()), 0..=InputPacket::MAX_COMMANDS),
        intents in vec(any::<(u32, u16, u16, u16, Option<u32>)>(), 0..=InputPacket::MAX_INTENTS),
    ) -> InputPacket {
        let mut packet = InputPacket::default();
        (packet.epoch, packet.snapshot_ack) = (Epoch::from(epoch), ack.map(Tick));
        let mut tick = Tick(start);
        for (gap, (life, lag), input) in commands {
            let mut command = Command::new(tick, Life(life), input);
            command.view = lag.map(|lag| Moment::at(tick).offset(-f32::from(lag) / 16.0));
            packet.commands.push(command);
            tick = tick.after(gap);
        }
        let mut seq = IntentSeq(first_seq);
        for (tick, life, action, subject, target) in intents {
            let mut intent = Intent::new(ActionId(action)).with_subject(subject);
            (intent.seq, intent.life, intent.target) = (seq, Life(life), target.map(EntityId));
            packet.intents.push((Tick(tick), intent));
            seq = seq.next();
        }
        packet
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_packet_survives_and_no_other_length_does(packet in packet(), cut: usize) {
        let bytes = packet.encode();
        let mut decoded = InputPacket::default();
        prop_assert!(decoded.decode(&bytes[..cut % bytes.len()]).is_err());
        prop_assert!(decoded.decode(&[&bytes[..], &[0]].concat()).is_err());
        prop_assert_eq!(decoded.decode(&bytes), Ok(()));
        prop_assert_eq!(decoded, packet);
    }

    #[test]
    fn random_bytes_stay_within_the_bounds(bytes in vec(any::<u8>(), 0..1500), short in 0..12_usize) {
        for bytes in [&bytes[..], &bytes[..short.min(bytes.len())]] {
            let mut decoded = InputPacket::default();
            let _ = decoded.decode(bytes);
            prop_assert!(decoded.commands.len() <= InputPacket::MAX_COMMANDS);
            prop_assert!(decoded.intents.len() <= InputPacket::MAX_INTENTS);
        }
    }
}

fn holding_still(ticks: impl IntoIterator<Item = u32>) -> InputPacket {
    let mut packet = InputPacket::default();
    let input = Input::default().moving(127, 0);
    packet.commands.extend(ticks.into_iter().map(|tick| Command::new(Tick(tick), Life(1), input)));
    packet
}

#[test]
fn a_repeated_input_costs_under_a_byte() {
    assert!(holding_still(1..=17).encode().len() - holding_still(1..=1).encode().len() < 16);
}

#[test]
fn commands_out_of_order_or_too_many_are_refused() {
    for packet in [holding_still([5, 5]), holding_still([5, 4]), holding_still(0..=32)] {
        assert!(InputPacket::default().decode(&packet.encode()).is_err());
    }
}
