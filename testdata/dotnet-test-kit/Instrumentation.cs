using System.Collections.Concurrent;

namespace Microsoft.CodeAnalysis.Runtime;

/// <summary>The compiler has each instrumented method ask here for its flags, one for each of its spans.</summary>
public static class Instrumentation
{
    internal static readonly ConcurrentDictionary<(Guid Module, int Method), bool[]> Flags = new();

    public static bool[] CreatePayload(Guid mvid, int methodToken, int fileIndex, ref bool[] payload, int payloadLength) =>
        payload = Flags.GetOrAdd((mvid, methodToken & 0xffffff), new bool[payloadLength]);

    public static bool[] CreatePayload(Guid mvid, int methodToken, int[] fileIndices, ref bool[] payload, int payloadLength) =>
        CreatePayload(mvid, methodToken, 0, ref payload, payloadLength);
}
