# frozen_string_literal: true

# Prints the routes of the Rails application in the working folder as one line of JSON.
require "bundler/setup" if ENV["BUNDLE_GEMFILE"]
require File.expand_path("config/environment")
require "json"

Rails.application.try(:reload_routes_unless_loaded)
routes = Rails.application.routes.routes.reject(&:internal).map do |route|
  { path: route.path.spec.to_s, methods: route.verb.split("|"), isMount: !route.path.anchored }
end
puts "", JSON.generate(routes)
