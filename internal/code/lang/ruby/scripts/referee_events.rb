# frozen_string_literal: true

# Tells Referee what happens, as lines of JSON. The json gem is not used, since a bundle may want another version of it.
module RefereeEvents
  FILE = File.join(__dir__, "events")

  def self.emit(kind, **fields)
    pairs = { kind: kind, **fields }.compact.map { |name, value| "\"#{name}\":#{encode(value)}" }
    log.syswrite("{#{pairs.join(',')}}\n")
  end

  # It is opened early, since tests may fake the file system.
  def self.log
    @log ||= File.new(FILE, "a")
  end

  def self.encode(value)
    return value.to_s if value.is_a?(Integer) || value == true

    text = value.to_s.dup.force_encoding("UTF-8").scrub
    "\"#{text.gsub(/["\\\x00-\x1f]/) { |character| format('\u%04x', character.ord) }}\""
  end

  def self.describe(error)
    { message: "#{error.class}: #{error.message}", trace: Array(error.backtrace).join("\n") }
  end

  # Says that the tests ran to their end, and names a file that a copy of the project has loaded from the original.
  def self.finish
    origin = ENV.fetch("REFEREE_ORIGIN", "")
    installed = [*Gem.path, RbConfig::CONFIG["rubylibprefix"], (Bundler.bundle_path.to_s if ENV["BUNDLE_GEMFILE"]), __dir__]
    installed = installed.compact.select { |folder| File.exist?(folder) }.map { |folder| File.realpath(folder) }
    loaded = origin.empty? ? [] : $LOADED_FEATURES.select { |file| file.start_with?(origin) }
    emit("end", file: loaded.find { |file| !file.start_with?(*installed, Dir.pwd) })
  end

  log
end
