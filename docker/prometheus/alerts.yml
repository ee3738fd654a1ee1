groups:
  - name: gavel
    rules:
      - alert: GavelDown
        expr: up{job="gavel"} == 0
        for: 1m
        labels: { severity: page }
        annotations:
          summary: "The server does not answer."
      - alert: GavelJournalFailing
        expr: gavel_journal_alarms > 0
        for: 30s
        labels: { severity: page }
        annotations:
          summary: "The disk is slow or full, so a crash would lose these matches."
      - alert: GavelResultsUnsaved
        expr: increase(gavel_results_unsaved_total[10m]) > 0
        labels: { severity: page }
        annotations:
          summary: "The disk did not take a match's result, so a crash would leave it only in the log."
      - alert: GavelResultsUnwritten
        expr: gavel_results_unwritten > 0
        for: 2m
        labels: { severity: page }
        annotations:
          summary: "Results are waiting for the disk."
      - alert: GavelDataFolderLost
        expr: increase(gavel_data_folder_losses_total[1h]) > 0
        labels: { severity: page }
        annotations:
          summary: "The data folder was deleted. Old results and finished journals are gone."
      - alert: GavelTicksLate
        expr: rate(gavel_tick_overruns_total[5m]) / rate(gavel_tick_seconds_count[5m]) > 0.01
        for: 5m
        labels: { severity: page }
        annotations:
          summary: "Over 1% of ticks end late: the server needs more cores or fewer rooms."
      - alert: GavelRoomCrashed
        expr: increase(gavel_room_crashes_total[10m]) > 0
        labels: { severity: ticket }
        annotations:
          summary: "A panic ended a room. Its journal is in journals/set-aside."
      - alert: GavelRoomNotRestored
        expr: gavel_rooms_set_aside_total > 0
        labels: { severity: ticket }
        annotations:
          summary: "The last start set a room aside."
      - alert: GavelWebhookBehind
        expr: gavel_webhook_waiting > 0
        for: 15m
        labels: { severity: ticket }
        annotations:
          summary: "The webhook is not taking results."
      - alert: GavelWebhookRefused
        expr: gavel_webhook_refused > 0
        labels: { severity: ticket }
        annotations:
          summary: "The webhook refused results for good. They are in outbox-refused."
      - alert: GavelCertificateExpiring
        # A generated one is renewed with three days to spare.
        expr: >-
          gavel_certificate_expiry_timestamp_seconds{source="given"} - time() < 7 * 86400
          or gavel_certificate_expiry_timestamp_seconds - time() < 2 * 86400
        labels: { severity: ticket }
        annotations:
          summary: "The certificate of the {{ $labels.port }} port expires within a week."
      - alert: GavelCertificateNotRenewed
        expr: gavel_certificate_files_unusable > 0
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: "The certificate's files cannot be used, so the old one stays and a restart would fail."
      - alert: GavelRefusingConnections
        expr: rate(gavel_handshakes_total{result="server_full"}[5m]) > 0
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: "The server is at --max-connections."
