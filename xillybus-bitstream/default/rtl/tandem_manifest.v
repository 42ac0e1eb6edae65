// The bytes of manifest.xml, by which the logic describes itself.
`default_nettype none

module tandem_manifest (
    input  wire        clk,
    input  wire [15:0] address,
    output reg  [31:0] word
);
  wire unused = &address[15:7];
  reg [31:0] words[0:100];

  always @(posedge clk) word <= words[address[6:0]];

  initial begin
    words[0] = 32'h6d783f3c; words[1] = 32'h6576206c; words[2] = 32'h6f697372; words[3] = 32'h31223d6e;
    words[4] = 32'h2022302e; words[5] = 32'h6f636e65; words[6] = 32'h676e6964; words[7] = 32'h5455223d;
    words[8] = 32'h22382d46; words[9] = 32'h3c0a3e3f; words[10] = 32'h696e616d; words[11] = 32'h74736566;
    words[12] = 32'h72657620; words[13] = 32'h6e6f6973; words[14] = 32'h2231223d; words[15] = 32'h20200a3e;
    words[16] = 32'h6568733c; words[17] = 32'h0a3e6c6c; words[18] = 32'h20202020; words[19] = 32'h72656b3c;
    words[20] = 32'h206c656e; words[21] = 32'h656d616e; words[22] = 32'h6f64223d; words[23] = 32'h656c6275;
    words[24] = 32'h3233755f; words[25] = 32'h616c2022; words[26] = 32'h636e6574; words[27] = 32'h31223d79;
    words[28] = 32'h200a3e22; words[29] = 32'h20202020; words[30] = 32'h72613c20; words[31] = 32'h656d7567;
    words[32] = 32'h6e20746e; words[33] = 32'h3d656d61; words[34] = 32'h226e6922; words[35] = 32'h6e696b20;
    words[36] = 32'h67223d64; words[37] = 32'h61626f6c; words[38] = 32'h7420226c; words[39] = 32'h3d657079;
    words[40] = 32'h6e697522; words[41] = 32'h20222a74; words[42] = 32'h736e6f63; words[43] = 32'h74223d74;
    words[44] = 32'h22657572; words[45] = 32'h200a3e2f; words[46] = 32'h20202020; words[47] = 32'h72613c20;
    words[48] = 32'h656d7567; words[49] = 32'h6e20746e; words[50] = 32'h3d656d61; words[51] = 32'h74756f22;
    words[52] = 32'h696b2022; words[53] = 32'h223d646e; words[54] = 32'h626f6c67; words[55] = 32'h20226c61;
    words[56] = 32'h65707974; words[57] = 32'h6975223d; words[58] = 32'h222a746e; words[59] = 32'h79616d20;
    words[60] = 32'h65766f2d; words[61] = 32'h70616c72; words[62] = 32'h2230223d; words[63] = 32'h200a3e2f;
    words[64] = 32'h20202020; words[65] = 32'h6e693c20; words[66] = 32'h20747570; words[67] = 32'h75677261;
    words[68] = 32'h746e656d; words[69] = 32'h2230223d; words[70] = 32'h66666f20; words[71] = 32'h3d746573;
    words[72] = 32'h20223022; words[73] = 32'h69727473; words[74] = 32'h223d6564; words[75] = 32'h73202234;
    words[76] = 32'h3d6e6170; words[77] = 32'h2f223422; words[78] = 32'h20200a3e; words[79] = 32'h20202020;
    words[80] = 32'h74756f3c; words[81] = 32'h20747570; words[82] = 32'h75677261; words[83] = 32'h746e656d;
    words[84] = 32'h2231223d; words[85] = 32'h66666f20; words[86] = 32'h3d746573; words[87] = 32'h20223022;
    words[88] = 32'h69727473; words[89] = 32'h223d6564; words[90] = 32'h3e2f2234; words[91] = 32'h2020200a;
    words[92] = 32'h6b2f3c20; words[93] = 32'h656e7265; words[94] = 32'h200a3e6c; words[95] = 32'h732f3c20;
    words[96] = 32'h6c6c6568; words[97] = 32'h2f3c0a3e; words[98] = 32'h696e616d; words[99] = 32'h74736566;
    words[100] = 32'h00000a3e;
  end
endmodule

`default_nettype wire
