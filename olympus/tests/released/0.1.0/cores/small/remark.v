// A source that only one board's section lists.
module remark;
endmodule
