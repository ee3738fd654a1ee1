apiVersion: 1
providers:
  - name: gavel
    type: file
    options:
      path: /etc/grafana/dashboards
