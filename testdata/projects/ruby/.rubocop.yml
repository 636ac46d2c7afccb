AllCops:
  NewCops: enable
  SuggestExtensions: false
  TargetRubyVersion: 2.7

Layout/LineLength:
  Max: 140

Style/StringLiterals:
  EnforcedStyle: double_quotes
