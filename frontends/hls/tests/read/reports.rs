//! Reports as the tools write them.

use olympus_hls::report::Report;
use olympus_ir::{Resources, Source};

const REPORT: &str = "<profile>
<ModuleInformation><Resources><LUT>1</LUT></Resources></ModuleInformation>
<UserAssignments><Part>xc7z020clg484-1</Part><TopModelName>top</TopModelName>
<TargetClockPeriod>10.00</TargetClockPeriod></UserAssignments>
<PerformanceEstimates><SummaryOfOverallLatency><Average-caseLatency>undef</Average-caseLatency>
<Worst-caseLatency>106</Worst-caseLatency></SummaryOfOverallLatency></PerformanceEstimates>
<AreaEstimates><Resources><DSP48E>3</DSP48E><FF>61</FF><LUT>52</LUT><BRAM_18K>2</BRAM_18K></Resources>
<AvailableResources><URAM>640</URAM></AvailableResources></AreaEstimates>
</profile>";

fn parse(old: &str, new: &str) -> Result<Report, olympus_ir::Diagnostic> {
    Report::parse(&Source::new("csynth.xml", &REPORT.replace(old, new)))
}

#[test]
fn both_tools_name_the_same_figures() {
    for dsp in ["DSP48E", "DSP"] {
        let report = parse("DSP48E", dsp).unwrap();
        assert_eq!(
            report.resources.unwrap(),
            Resources { lut: 52, ff: 61, dsp: 3, bram18: 2, uram: 0 }
        );
        assert_eq!((report.usable_latency(), report.target_clock_ns), (Some(106), Some(10.0)));
    }
    assert_eq!(parse("106", "undef").unwrap().usable_latency(), None);
}

#[test]
fn an_interval_counts_if_it_is_below_the_latency() {
    let interval = |cycles: &str| {
        let tags = format!("<Interval-max>{cycles}</Interval-max><Worst-caseLatency>");
        parse("<Worst-caseLatency>", &tags).unwrap().short_interval()
    };
    assert_eq!(["33", "106", "0", "undef"].map(interval), [Some(33), None, None, None]);

    let of_tables = |timing: &str| {
        let area = "+--+\n| Name | LUT |\n+--+\n| Total | 5 |\n+--+";
        let text = format!("== Vivado HLS Report for 'top'\n+--+\n{timing}\n+--+\n\n{area}\n");
        Report::parse(&Source::new("top_csynth.rpt", &text)).unwrap().short_interval()
    };
    let old = "| Latency | Interval | Pipeline |\n| min | max | min | max | Type |\n| 9 | 12 | 2 | 3 | function |";
    let summary = "| Modules | Latency | | |\n| & Loops | (cycles) | Interval | LUT |\n| + top | 12 | 4 | 5 |";
    assert_eq!([old, summary].map(of_tables), [Some(3), Some(4)]);
}

#[test]
fn what_is_no_report() {
    let cases = [
        ("</Part>", ""),
        ("TopModelName", "Name"),
        (">61<", ">~0<"),
        ("profile>", "project>"),
        (REPORT, "Timing Report"),
        ("<Part>", &"<a>".repeat(100_000)),
    ];
    let errors = cases.map(|(old, new)| parse(old, new).unwrap_err());
    let errors = errors.map(|error| error.message);
    insta::assert_snapshot!(errors.join("\n"));
}

/// Module, part, clock, resources and latency on one line.
fn figures(text: &str) -> String {
    let report = Report::parse(&Source::new("report", text)).unwrap();
    let resources = report.resources.map(|r| [r.lut, r.ff, r.dsp, r.bram18, r.uram]);
    let (latency, module) = (report.usable_latency(), report.module.map(|module| module.value));
    let all = format!(
        "{module:?} {:?} {:?} {resources:?} {latency:?}",
        report.part, report.target_clock_ns
    );
    all.replace("Some(", "").replace([')', '"'], "")
}

#[test]
fn text_reports_are_read_by_their_headings() {
    let module = "== Vivado HLS Report for 'top'\n* Target device: xc7z020\n\n\
        | Clock | Target|\n+--+--+\n|ap_clk | 10.00|\n\n\
        | Latency | Interval |\n| min | max | min | max |\n+--+\n| 3| 106| 4| 107|\n\n\
        | Name | LUT | DSP48E| FF | BRAM_18K|\n|DSP | -| 1| -| -|\n+--+\n|Total | 52| 1| 61| -|\n";
    assert_eq!(figures(module), "top xc7z020 10.0 [52, 61, 1, 0, 0] 106");
    assert_eq!(figures(&module.replace('\n', "\r\n")), figures(module));
    assert!(figures(&module.replace("106", "?")).ends_with("None"));
    let summary = "== Synthesis Summary Report of 'top'\n\
        | Modules | Latency | Latency | | | | |\n| & Loops | (cycles)| (ns) | BRAM | DSP | FF | LUT |\n\
        |+ top | 2000| 1.000e+04| 15 (~0%)| -| 7 (1%)| 9 (3%)|\n| + part | 1| 5| 1| 1| 1| 1|\n";
    assert_eq!(figures(summary), "top None 5.0 [9, 7, 0, 15, 0] 2000");
    let used = "| Device : 7z020\n\n| Site Type | Fixed | Used |\n| Slice LUTs* | 0 | 5 |\n\
        | Slice Registers | 0 | 6 |\n| Block RAM Tile | 0 | 1.5 |\n| DSPs | 0 | 2 |\n";
    assert_eq!(figures(used), "None xc7z020 None [5, 6, 2, 3, 0] None");
}

#[test]
fn bambu_without_synthesis_has_cycles_alone() {
    let results = r#"<bambu_results bambu_args="bambu --top-fname f --clock-period=4 a.c">
        <CYCLES value="12"/></bambu_results>"#;
    assert_eq!(figures(results), "f None 4.0 None 12");
}

/// The files are renamed copies from these projects on GitHub:
///
/// - gamma: Digilent/vivado-library f4613ff, `ip/hls_gamma_correction_1_0`
/// - spam and canny: cornell-zhang/heterocl 6caebd7, `tests/test_report_data`
/// - myproject and zynq7: fastmachinelearning/hls4ml ef92ebd, `test/pytest/test_report/Vivado`
/// - atax, subloop and u280: cornell-zhang/allo-pldi24-artifact f7e3fa2, `polybench/*/pnr/atax`
/// - knn: rapidstream-org/rapidstream-cookbook 82d1a40, `benchmarks/tapa_flow/knn_chipknn`
/// - harness and versal: Choocie/vitis-hls-bug-report-mve 590fa01, `build`
/// - bambu: pnnl/soda-opt fc8b947, `docs/tutorials/isc2022`
#[test]
fn published_reports() {
    let Some(folder) = olympus_testkit::shared("data/reports") else { return };
    let read = |name: &str| figures(&std::fs::read_to_string(folder.join(name)).unwrap());
    for (name, expected) in [
        (
            "bambu-0.9.7-results.xml",
            "main_kernel xc7vx690t-3ffg1930-VVD 5.0 [2398, 2265, 2, 0, 0] 1542",
        ),
        (
            "vitis-hls-2022.1-atax-summary.csynth.rpt",
            "test_atax xcu280-fsvh2892-2L-e 3.33 [40394, 49604, 141, 15, 0] 19385",
        ),
        (
            "vitis-hls-2024.2-harness_csynth.rpt",
            "harness xcvc1902-vsva2197-2MP-e-S 3.03 [53593, 55409, 94, 57, 2] None",
        ),
        (
            "vivado-hls-2020.1-myproject_csynth.rpt",
            "myproject xc7z020-clg400-1 5.0 [2532, 7969, 73, 0, 0] 10",
        ),
        ("vivado-hls-2017.4-gamma.component.xml", "hls_gamma_correction None 6.67 None 11"),
        (
            "vivado-2020.1-zynq7-utilization.rpt",
            "None xc7z020clg400-1 None [1526, 2428, 66, 0, 0] None",
        ),
        (
            "vivado-2022.1-u280-utilization.rpt",
            "None xcu280-fsvh2892-2L-e None [36839, 43909, 243, 2, 0] None",
        ),
        (
            "vivado-2024.2-versal-utilization.rpt",
            "None xcvc1902-vsva2197-2MP-e-S None [49868, 94169, 118, 279, 3] None",
        ),
    ] {
        assert_eq!(read(name), expected, "{name}");
    }
    for twins in ["vitis-hls-2024.2-harness_csynth", "vivado-hls-2020.1-myproject_csynth"] {
        assert_eq!(read(&format!("{twins}.xml")), read(&format!("{twins}.rpt")));
    }
    assert!(read("vitis-hls-2022.2-knn-summary.csynth.xml").ends_with("] None"));
    for name in ["vitis-hls-2022.1-subloop", "vivado-hls-2019.1-canny", "vivado-hls-2019.1-spam"] {
        assert!(!read(&format!("{name}_csynth.xml")).contains("None"), "{name}");
    }
}
