# The REST routes. Keeping them here spares clients any third-party proto file.
type: google.api.Service
config_version: 3
http:
  rules:
    - selector: referee.v1.ContractService.GenerateContracts
      post: /v1/contracts:generate
      body: "*"
    - selector: referee.v1.ContractService.GenerateContractsStream
      post: /v1/contracts:generateStream
      body: "*"
    - selector: referee.v1.ContractService.ValidateContract
      post: /v1/contracts:validate
      body: "*"
    - selector: referee.v1.ContractService.ValidateContractStream
      post: /v1/contracts:validateStream
      body: "*"
    - selector: referee.v1.GateService.RunGate
      post: /v1/gate:run
      body: "*"
    - selector: referee.v1.GateService.ListReviews
      post: /v1/reviews:list
      body: "*"
    - selector: referee.v1.GateService.AcceptFinding
      post: /v1/reviews:accept
      body: "*"
    - selector: referee.v1.GateService.RevokeAcceptance
      post: /v1/reviews:revoke
      body: "*"
    - selector: referee.v1.BehaviorService.ValidateBehavior
      post: /v1/behavior:validate
      body: "*"
    - selector: referee.v1.RunService.GetRun
      get: /v1/runs/{id}
    - selector: referee.v1.RunService.ListRuns
      get: /v1/runs
    - selector: referee.v1.RunService.WatchRun
      get: /v1/runs/{id}:watch
    - selector: referee.v1.RunService.CancelRun
      post: /v1/runs/{id}:cancel
      body: "*"
    - selector: referee.v1.TraceService.BuildTrace
      post: /v1/trace:build
      body: "*"
    - selector: referee.v1.CheckService.CheckFeature
      post: /v1/features:check
      body: "*"
