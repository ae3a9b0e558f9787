# Each rule has a case that fires it and a near miss. Run: promtool test rules rules_test.yml
rule_files: [rules.yml]

tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="unrest", instance="a"}', values: 0x30}
    alert_rule_test:
      - eval_time: 30m
        alertname: UnrestDown
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "No Unrest worker answers, so nothing is watched or the store is away"}
  - interval: 1m
    input_series:
      - {series: 'up{job="unrest", instance="a"}', values: 0x30}
      - {series: 'up{job="unrest", instance="b"}', values: 1x30}
    alert_rule_test: [{eval_time: 30m, alertname: UnrestDown}]
  - interval: 1m
    input_series:
      - {series: 'unrest_bot_up{api="shop", bot="steady"}', values: 0x30}
      - {series: 'unrest_bot_enabled{api="shop", bot="steady"}', values: 1x30}
    alert_rule_test:
      - eval_time: 30m
        alertname: UnrestBotDown
        exp_alerts:
          - exp_labels: {api: shop, bot: steady, severity: warning}
            exp_annotations: {summary: "The bot steady of shop does not run"}
  - interval: 1m
    input_series:
      - {series: 'unrest_bot_up{api="shop", bot="steady"}', values: 0x30}
      - {series: 'unrest_bot_enabled{api="shop", bot="steady"}', values: 0x30}
    alert_rule_test: [{eval_time: 30m, alertname: UnrestBotDown}]
  - interval: 1m
    input_series:
      - {series: 'unrest_bot_restarts_total{api="shop", bot="steady"}', values: 0+1x30}
    alert_rule_test:
      - eval_time: 30m
        alertname: UnrestBotRestarting
        exp_alerts:
          - exp_labels: {api: shop, bot: steady, severity: warning}
            exp_annotations: {summary: "The bot steady of shop keeps being restarted"}
  - interval: 1m
    input_series:
      - {series: 'unrest_bot_restarts_total{api="shop", bot="steady"}', values: 9x30}
    alert_rule_test: [{eval_time: 30m, alertname: UnrestBotRestarting}]
  - interval: 1m
    input_series:
      - {series: 'unrest_undelivered_alerts{api="shop"}', values: 1x30}
    alert_rule_test:
      - eval_time: 30m
        alertname: UnrestAlertsUndelivered
        exp_alerts:
          - exp_labels: {api: shop, severity: warning}
            exp_annotations: {summary: "Alerts about shop cannot be delivered"}
  - interval: 1m
    input_series:
      - {series: 'unrest_undelivered_alerts{api="shop"}', values: 0x25 1x5}
    alert_rule_test: [{eval_time: 30m, alertname: UnrestAlertsUndelivered}]
  - interval: 1m
    input_series:
      - {series: 'unrest_ledger_entries{api="shop"}', values: 2000x30}
    alert_rule_test:
      - eval_time: 30m
        alertname: UnrestLeftoversGrowing
        exp_alerts:
          - exp_labels: {api: shop, severity: warning}
            exp_annotations: {summary: "Unrest does not get what it created on shop deleted"}
  - interval: 1m
    input_series:
      - {series: 'unrest_ledger_entries{api="shop"}', values: 20x25 2000x5}
    alert_rule_test: [{eval_time: 30m, alertname: UnrestLeftoversGrowing}]
  - interval: 1m
    input_series:
      - {series: 'unrest_api_health{api="shop", grade="down"}', values: 1x30}
    alert_rule_test:
      - eval_time: 30m
        alertname: ApiDown
        exp_alerts:
          - exp_labels: {api: shop, severity: critical}
            exp_annotations: {summary: "shop is down"}
  - interval: 1m
    input_series:
      - {series: 'unrest_api_health{api="shop", grade="degraded"}', values: 1x30}
    alert_rule_test: [{eval_time: 30m, alertname: ApiDown}]
  - interval: 1m
    input_series:
      - {series: 'unrest_api_health{api="shop", grade="degraded"}', values: 1x30}
    alert_rule_test:
      - eval_time: 30m
        alertname: ApiDegraded
        exp_alerts:
          - exp_labels: {api: shop, severity: warning}
            exp_annotations: {summary: "shop misses its objectives"}
  - interval: 1m
    input_series:
      - {series: 'unrest_api_health{api="shop", grade="degraded"}', values: 0x25 1x5}
    alert_rule_test: [{eval_time: 30m, alertname: ApiDegraded}]
  - interval: 1m
    input_series:
      - {series: 'unrest_open_faults{api="shop", severity="error"}', values: 2x30}
    alert_rule_test:
      - eval_time: 30m
        alertname: ApiHasFaults
        exp_alerts:
          - exp_labels: {api: shop, severity: warning}
            exp_annotations: {summary: "shop has open faults"}
  - interval: 1m
    input_series:
      - {series: 'unrest_open_faults{api="shop", severity="warning"}', values: 2x30}
    alert_rule_test: [{eval_time: 30m, alertname: ApiHasFaults}]
  - interval: 1m
    input_series:
      - {series: 'unrest_certificate_expiry_timestamp_seconds{api="shop"}', values: 1000000x30}
    alert_rule_test:
      - eval_time: 30m
        alertname: ApiCertificateExpiring
        exp_alerts:
          - exp_labels: {api: shop, severity: warning}
            exp_annotations: {summary: "The certificate of shop expires within 14 days"}
  - interval: 1m
    input_series:
      - {series: 'unrest_certificate_expiry_timestamp_seconds{api="shop"}', values: 2000000x30}
    alert_rule_test: [{eval_time: 30m, alertname: ApiCertificateExpiring}]
