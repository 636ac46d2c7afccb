using System.Reflection;
using System.Reflection.Metadata;
using System.Text;
using System.Xml.Linq;
using Microsoft.CodeAnalysis.Runtime;

namespace TestKit;

/// <summary>Reads the table of spans that the compiler puts into an instrumented assembly. Its heaps must be under 64 KiB.</summary>
internal static unsafe class Coverage
{
    public static XElement Report()
    {
        var classes = AppDomain.CurrentDomain.GetAssemblies().Where(assembly => !assembly.IsDynamic).SelectMany(Lines).Select(line =>
            new XElement("class", new XAttribute("filename", line.File),
                new XElement("lines", new XElement("line", new XAttribute("number", line.Number), new XAttribute("hits", line.Ran ? 1 : 0)))));
        return new XElement("coverage", new XElement("packages", new XElement("package", new XElement("classes", classes))));
    }

    private static List<(string File, int Number, bool Ran)> Lines(Assembly assembly)
    {
        List<(string, int, bool)> lines = [];
        if (assembly.GetManifestResourceStream("<DynamicAnalysisData>") is not UnmanagedMemoryStream stream)
        {
            return lines;
        }
        var start = stream.PositionPointer;
        var table = new BlobReader(start, (int)stream.Length) { Offset = 6 };
        var (documents, methods, _, blobBytes) = (table.ReadInt32(), table.ReadInt32(), table.ReadInt32(), table.ReadInt32());
        BlobReader Blob(int offset)
        {
            var heap = new BlobReader(start + stream.Length - blobBytes + offset, blobBytes - offset);
            var length = heap.ReadCompressedInteger();
            return new BlobReader(heap.CurrentPointer, length);
        }
        List<string> files = [];
        for (; files.Count < documents; table.Offset += 4)
        {
            var name = Blob(table.ReadUInt16());
            var (separator, parts) = ((char)name.ReadByte(), new List<string>());
            while (name.RemainingBytes > 0)
            {
                var part = Blob(name.ReadCompressedInteger());
                parts.Add(Encoding.UTF8.GetString(part.ReadBytes(part.Length)));
            }
            files.Add(string.Join(separator, parts));
        }
        for (var method = 1; method <= methods; method++)
        {
            var flags = Instrumentation.Flags.GetValueOrDefault((assembly.ManifestModule.ModuleVersionId, method));
            // The first span is the whole method.
            lines.AddRange(Spans(Blob(table.ReadUInt16())).Select((span, i) => (files[span.File - 1], span.Line, flags?[i] ?? false)).Skip(1));
        }
        return lines;
    }

    private static List<(int File, int Line)> Spans(BlobReader blob)
    {
        List<(int, int)> spans = [];
        var (file, line) = (blob.Length > 0 ? blob.ReadCompressedInteger() : 0, 0);
        while (blob.RemainingBytes > 0)
        {
            var height = blob.ReadCompressedInteger();
            if (blob.ReadCompressedInteger() == 0 && height == 0)
            {
                file = blob.ReadCompressedInteger();
                continue;
            }
            line += spans.Count == 0 ? blob.ReadCompressedInteger() : blob.ReadCompressedSignedInteger();
            blob.ReadCompressedInteger(); // The column.
            spans.Add((file, line + 1));
        }
        return spans;
    }
}
