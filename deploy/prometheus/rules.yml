groups:
  - name: unrest
    rules:
      - alert: UnrestDown
        expr: absent(up{job="unrest"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "No Unrest worker answers, so nothing is watched or the store is away"}
      - alert: UnrestBotDown
        expr: max by (api, bot) (unrest_bot_up) == 0 and max by (api, bot) (unrest_bot_enabled) == 1
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "The bot {{ $labels.bot }} of {{ $labels.api }} does not run"}
      - alert: UnrestBotRestarting
        expr: max by (api, bot) (increase(unrest_bot_restarts_total[15m])) > 3
        labels: {severity: warning}
        annotations: {summary: "The bot {{ $labels.bot }} of {{ $labels.api }} keeps being restarted"}
      - alert: UnrestAlertsUndelivered
        expr: max by (api) (unrest_undelivered_alerts) > 0
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "Alerts about {{ $labels.api }} cannot be delivered"}
      - alert: UnrestLeftoversGrowing
        expr: max by (api) (min_over_time(unrest_ledger_entries[15m])) > 1000
        labels: {severity: warning}
        annotations: {summary: "Unrest does not get what it created on {{ $labels.api }} deleted"}
      - alert: ApiDown
        expr: max by (api) (unrest_api_health{grade="down"}) == 1
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.api }} is down"}
      - alert: ApiDegraded
        expr: max by (api) (unrest_api_health{grade="degraded"}) == 1
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.api }} misses its objectives"}
      - alert: ApiHasFaults
        expr: max by (api) (unrest_open_faults{severity="error"}) > 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.api }} has open faults"}
      - alert: ApiCertificateExpiring
        expr: max by (api) (unrest_certificate_expiry_timestamp_seconds) - time() < 14 * 86400
        labels: {severity: warning}
        annotations: {summary: "The certificate of {{ $labels.api }} expires within 14 days"}
