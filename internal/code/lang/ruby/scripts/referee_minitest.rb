# frozen_string_literal: true

require "minitest"

# Reports each result. It is no plugin, since other plugins replace the list of reporters.
module RefereeMinitest
  # Hears of each result.
  module Recorder
    def record(result)
      RefereeMinitest.report(result) unless result.equal?(Thread.current[:referee_result]) # Reporters may be nested.
      Thread.current[:referee_result] = result
      super
    end
  end

  # Hears of the end of the run.
  module Runner
    def run(*)
      super.tap { RefereeEvents.finish }
    end
  end

  def self.report(result)
    failure = result.failure
    cause = failure.respond_to?(:error) ? failure.error : failure
    details = cause ? RefereeEvents.describe(cause) : {}
    details[:message] = cause.message if cause.is_a?(Minitest::Assertion)
    RefereeEvents.emit("test", status: status_of(result), file: result.source_location.first, **names_of(result), **details)
  end

  def self.status_of(result)
    return :passed if result.passed?

    result.failures.all?(Minitest::Skip) ? :skipped : :failed
  end

  def self.names_of(result)
    @classes ||= Minitest::Runnable.runnables.to_h { |runnable| [runnable.name, runnable] }
    groups = Array(@classes[result.klass]&.ancestors).grep(Class).select { |group| group.respond_to?(:desc) && group.desc }
    suite = groups.empty? ? result.klass : groups.reverse.map(&:desc).join(" > ")
    { name: result.name.to_s.sub(/\Atest_\d{4}_/, ""), suite: suite }
  end
end

Minitest::CompositeReporter.prepend(RefereeMinitest::Recorder)
Minitest.singleton_class.prepend(RefereeMinitest::Runner)

$stdin.read.force_encoding("UTF-8").split("\0").each do |file|
  require File.expand_path(file)
rescue ScriptError, StandardError, SystemExit => e
  RefereeEvents.emit("error", file: file, **RefereeEvents.describe(e))
end
RefereeEvents.emit("unknown", name: "test-unit") if defined?(Test::Unit::AutoRunner)
Minitest.autorun
