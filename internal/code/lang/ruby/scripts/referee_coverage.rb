# frozen_string_literal: true

# Measures each Ruby process of a test run, and writes LCOV. It loads no gem, since Bundler has yet to choose their versions.
require "coverage"

# Lets SimpleCov and its like share the one measurement that a process can have.
module RefereeCoverage
  def setup(*); end
  def start(*); end
  def resume; end

  def result(*)
    peek_result
  end

  def self.lcov(root)
    Coverage.peek_result.select { |file, _| File.expand_path(file).start_with?(root) }.flat_map do |file, counts|
      lines = counts[:lines].each_with_index.filter_map { |hits, index| "DA:#{index + 1},#{hits}" if hits }
      ["SF:#{File.expand_path(file)}", *lines, "end_of_record\n"]
    end.join("\n")
  end
end

folder, root = ENV.values_at("REFEREE_REPORTS", "REFEREE_ROOT")
if folder && root
  Coverage.start(lines: true, branches: true, methods: true)
  Coverage.singleton_class.prepend(RefereeCoverage)
  at_exit { File.write(File.join(folder, "#{Process.pid}.lcov"), RefereeCoverage.lcov(root), mode: "a") }
end
