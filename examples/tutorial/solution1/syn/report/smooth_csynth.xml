<?xml version="1.0" encoding="UTF-8"?>
<!-- No HLS tool made this file: it is written by hand in the style of a Vitis HLS report, and has
     only the parts that Olympus reads. The latency is simulated. The resources are Yosys's
     estimate for UltraScale+. -->
<profile>
  <UserAssignments>
    <TopModelName>smooth</TopModelName>
    <Part>xcu50-fsvh2104-2-e</Part>
    <TargetClockPeriod>3.33</TargetClockPeriod>
  </UserAssignments>
  <PerformanceEstimates>
    <SummaryOfOverallLatency>
      <Worst-caseLatency>1539</Worst-caseLatency>
    </SummaryOfOverallLatency>
  </PerformanceEstimates>
  <AreaEstimates>
    <Resources>
      <BRAM_18K>0</BRAM_18K>
      <DSP>1</DSP>
      <FF>53</FF>
      <LUT>107</LUT>
      <URAM>0</URAM>
    </Resources>
  </AreaEstimates>
</profile>
