# frozen_string_literal: true

require "rspec/core"

# An RSpec formatter that reports each example, and each error outside of one.
class RefereeRSpec
  RSpec::Core::Formatters.register self, :example_finished, :message

  attr_reader :output

  def initialize(output)
    @output = output
  end

  def example_finished(notification)
    example = notification.example
    result = example.execution_result
    status = RSpec.configuration.dry_run? ? :pending : result.status
    RefereeEvents.emit(
      "test",
      name: example.description, suite: example.example_group.parent_groups.reverse.map(&:description).join(" > "),
      file: example.metadata[:absolute_file_path], status: status == :pending ? :skipped : status,
      flaky: (true if example.metadata[:retry_attempts].to_i.positive?),
      **(result.exception ? failure(result.exception) : { message: result.pending_message })
    )
  end

  def message(notification)
    RefereeEvents.emit("error", message: notification.message) if notification.message.match?(/\A\s*(An error occurred|While loading)/)
  end

  private

  def failure(error)
    error = error.all_exceptions.first if error.respond_to?(:all_exceptions)
    described = RefereeEvents.describe(error)
    error.class.name.to_s.start_with?("RSpec::") ? described.merge(message: error.message) : described
  end
end

$PROGRAM_NAME = "rspec" # Under another name it has no default path.
status = RSpec::Core::Runner.run(["--format", "RefereeRSpec", "--format", "progress", "--no-fail-fast", "--no-drb", *ARGV])
reporter = RSpec.configuration.reporter
RefereeEvents.finish unless status.zero? && reporter.examples.size < RSpec.world.example_count
exit(status)
