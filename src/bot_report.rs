//! The load test's report, for people.

use gavel_client_sim::bots::Report;

pub(crate) fn progress(report: &Report, count: usize) -> String {
    let playing = report.connected - report.dropped;
    format!(
        "{playing}/{count} playing, {} snapshots, {:.1} kB/s each, {} kills, {} respawns, {} pickups",
        report.snapshots,
        report.payload_bytes_per_client_s / 1000.0,
        report.kills,
        report.respawns,
        report.pickups,
    )
}

pub(crate) fn summary(report: &Report) -> String {
    let rows = [
        ("bots connected", report.connected.to_string()),
        ("of those, by WebSocket", report.transports.websocket.to_string()),
        ("failed to join", report.failed.to_string()),
        ("dropped", report.dropped.to_string()),
        ("resumed", report.resumed.to_string()),
        ("snapshots", report.snapshots.to_string()),
        ("decode errors", report.decode_errors.to_string()),
        ("state checks", report.state_checks.to_string()),
        ("state mismatches", report.state_mismatches.to_string()),
        ("entities per snapshot", format!("{:.1}", report.entities_per_snapshot)),
        ("payload per client, kB/s", format!("{:.2}", report.payload_bytes_per_client_s / 1000.0)),
        ("kills", report.kills.to_string()),
        ("deaths", report.deaths.to_string()),
        ("respawns", report.respawns.to_string()),
        ("pickups", report.pickups.to_string()),
        ("refusals", report.refusals.to_string()),
        ("predicted ticks", report.predicted_ticks.to_string()),
        ("corrections", report.corrections.to_string()),
        ("levels downloaded", report.levels_downloaded.to_string()),
    ];
    let mut lines = rows.map(|(name, value)| format!("{name:<26}{value:>10}")).to_vec();
    if !report.reasons.is_empty() {
        lines.push("\nwhy bots failed or dropped:".to_owned());
        lines.extend(report.reasons.iter().map(|(reason, count)| format!("{count:>6} × {reason}")));
    }
    lines.join("\n")
}
