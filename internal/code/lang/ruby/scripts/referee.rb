# frozen_string_literal: true

# Does one job for Referee, which its first argument names.
require_relative "referee_events"

# The jobs. Those that read many files take their names on standard input.
module RefereeJobs
  # Hears the compiler's warnings.
  module Listener
    def warn(message, **)
      RefereeEvents.emit("warning", message: message)
    end
  end

  class << self
    def compile
      Warning.extend(Listener)
      $VERBOSE = true
      each_file do |file|
        RubyVM::InstructionSequence.compile_file(file)
      rescue SyntaxError, EncodingError, ArgumentError => e
        RefereeEvents.emit("error", file: file, message: e.message)
      end
    end

    # Prints LCOV for files that no test has loaded.
    def unloaded
      require "coverage"
      each_file do |file|
        lines = Coverage.line_stub(file).each_with_index.filter_map { |hits, index| "DA:#{index + 1},0" if hits }
        puts "SF:#{file}", lines
      end
    end

    def rspec
      runner("rspec", "rspec/core")
    end

    def minitest
      runner("minitest", "minitest")
    end

    # Says which of the libraries that are named cannot be loaded.
    def survey
      bundle
      ARGV.each { |library| need(library.split("/").first, library) }
      RefereeEvents.emit("end")
    end

    # Runs a file of the project, or else a gem's program, within the bundle.
    def start
      bundle
      program = ARGV.shift
      unless File.file?(program)
        owner = Gem::Specification.find { |gem| gem.executables.include?(program) } || lack("#{program} is not installed")
        program = Gem.activate_bin_path(owner.name, program, ">= 0.a")
      end
      $PROGRAM_NAME = program
      load program
    end

    # Loads all of a Rails application, as production does.
    def boot
      bundle
      require File.expand_path("config/environment")
      Rails.application.eager_load!
    end

    private

    def each_file(&block)
      $stdin.read.force_encoding("UTF-8").split("\0").each(&block)
      RefereeEvents.emit("end")
    end

    def runner(name, library)
      bundle
      need(name, library)
      require_relative "referee_#{name}"
    end

    def need(name, library)
      require library
    rescue LoadError
      lack("#{name} is not installed")
    end

    def lack(message)
      RefereeEvents.emit("missing", message: message)
      abort(message)
    end

    def bundle
      return unless ENV["BUNDLE_GEMFILE"]

      need("bundler", "bundler")
      begin
        Bundler::Definition.no_lock = true # The user's lock file stays as it is.
        Bundler.setup
      rescue Bundler::GemNotFound, Bundler::GitError, Bundler::RubyVersionMismatch, Bundler::PathError => e
        lack("dependencies are not installed (#{e.message.lines.first.strip})")
      end
    end
  end
end

RefereeJobs.public_send(ARGV.shift)
