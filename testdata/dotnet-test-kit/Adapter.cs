using System.Reflection;
using Microsoft.VisualStudio.TestPlatform.ObjectModel;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Adapter;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Logging;
using Xunit;

namespace TestKit;

/// <summary>Finds and runs the tests, and names them as xUnit's adapter does.</summary>
[FileExtension(".dll"), DefaultExecutorUri(Address), ExtensionUri(Address)]
public sealed class Adapter : ITestDiscoverer, ITestExecutor
{
    private const string Address = "executor://test-kit";

    public void DiscoverTests(IEnumerable<string> sources, IDiscoveryContext context, IMessageLogger logger, ITestCaseDiscoverySink sink) =>
        sources.SelectMany(Find).ToList().ForEach(found => sink.SendTestCase(found.Test));

    public void RunTests(IEnumerable<TestCase>? tests, IRunContext? context, IFrameworkHandle? handle) =>
        RunTests(tests!.Select(test => test.Source).Distinct(), context, handle);

    public void RunTests(IEnumerable<string>? sources, IRunContext? context, IFrameworkHandle? handle)
    {
        var filter = context!.GetTestCaseFilter(["FullyQualifiedName"], _ => TestCaseProperties.FullyQualifiedName);
        foreach (var (test, method, data) in sources!.SelectMany(Find))
        {
            if (filter?.MatchTestCase(test, _ => test.FullyQualifiedName) ?? true)
            {
                handle!.RecordResult(Run(test, method, data));
            }
        }
        if (Environment.GetEnvironmentVariable(Collector.Variable) is { } report)
        {
            Coverage.Report().Save(report);
        }
    }

    public void Cancel() => Environment.Exit(1);

    private static IEnumerable<(TestCase Test, MethodInfo Method, object[] Data)> Find(string source) =>
        from type in Assembly.LoadFrom(source).GetExportedTypes()
        from method in type.GetMethods()
        where method.IsDefined(typeof(FactAttribute))
        from data in method.GetCustomAttributes<InlineDataAttribute>().Select(row => row.Data).DefaultIfEmpty([])
        let name = $"{type.FullName}.{method.Name}"
        let title = data.Length == 0 ? name : $"{name}({string.Join(", ", data)})"
        select (new TestCase(name, new Uri(Address), source) { DisplayName = title, Id = Guid.NewGuid() }, method, data);

    private static TestResult Run(TestCase test, MethodInfo method, object[] data)
    {
        if (method.GetCustomAttribute<FactAttribute>()!.Skip is { } reason)
        {
            return new TestResult(test) { Outcome = TestOutcome.Skipped, ErrorMessage = reason };
        }
        try
        {
            method.Invoke(Activator.CreateInstance(method.ReflectedType!), data);
            return new TestResult(test) { Outcome = TestOutcome.Passed };
        }
        catch (TargetInvocationException thrown) when (thrown.InnerException is { } cause)
        {
            return new TestResult(test) { Outcome = TestOutcome.Failed, ErrorMessage = cause.Message, ErrorStackTrace = cause.StackTrace };
        }
    }
}
