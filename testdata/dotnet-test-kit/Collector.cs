using System.Xml;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.DataCollection;

namespace TestKit;

/// <summary>Answers to the name of the collector in Microsoft.NET.Test.Sdk, and attaches the report that the test host writes.</summary>
[DataCollectorFriendlyName("Code Coverage"), DataCollectorTypeUri("datacollector://test-kit/coverage")]
public sealed class Collector : DataCollector, ITestExecutionEnvironmentSpecifier
{
    internal const string Variable = "TEST_KIT_COVERAGE";

    private readonly string report = Path.Combine(Path.GetTempPath(), $"{Guid.NewGuid()}.cobertura.xml");

    public override void Initialize(
        XmlElement? settings, DataCollectionEvents events, DataCollectionSink sink, DataCollectionLogger logger,
        DataCollectionEnvironmentContext? context)
    {
        events.SessionEnd += (_, _) =>
        {
            if (File.Exists(report))
            {
                sink.SendFileAsync(context!.SessionDataCollectionContext, report, deleteFile: true);
            }
        };
    }

    public IEnumerable<KeyValuePair<string, string>> GetTestExecutionEnvironmentVariables() => [new(Variable, report)];
}
