# What to add to your Prometheus. Every worker serves the whole store's figures, so the rules take their maximum.
rule_files: [rules.yml]

scrape_configs:
  - job_name: unrest
    static_configs:
      - targets: ["127.0.0.1:8377"]
    # For a dashboard with a token:
    # authorization: {credentials_file: /etc/prometheus/unrest-token}
