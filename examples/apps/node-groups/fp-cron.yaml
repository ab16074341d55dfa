apiVersion: batch/v1
kind: CronJob
metadata:
  name: fp-cron
  namespace: pre-prod
spec:
  schedule: "0 3 * * *"
  jobTemplate:
    spec:
      template:
        metadata:
          labels:
            app.kubernetes.io/name: fp-cron
        spec:
          restartPolicy: Never
          containers:
            - name: fp-cron
              image: registry.example.com/fp-cron:1.4.2
