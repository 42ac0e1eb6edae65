// The bytes of manifest.xml, by which the logic describes itself.
`default_nettype none

module tandem_manifest (
    input  wire        clk,
    input  wire [15:0] address,
    output reg  [31:0] word
);
  wire unused = &address;
  reg [31:0] words[0:240];

  always @(posedge clk) word <= words[address[7:0]];

  initial begin words[0] = 32'h6d783f3c; words[1] = 32'h6576206c; words[2] = 32'h6f697372; end
  initial begin words[3] = 32'h31223d6e; words[4] = 32'h2022302e; words[5] = 32'h6f636e65; end
  initial begin words[6] = 32'h676e6964; words[7] = 32'h5455223d; words[8] = 32'h22382d46; end
  initial begin words[9] = 32'h3c0a3e3f; words[10] = 32'h696e616d; words[11] = 32'h74736566; end
  initial begin words[12] = 32'h72657620; words[13] = 32'h6e6f6973; words[14] = 32'h2231223d; end
  initial begin words[15] = 32'h20200a3e; words[16] = 32'h6568733c; words[17] = 32'h0a3e6c6c; end
  initial begin words[18] = 32'h20202020; words[19] = 32'h72656b3c; words[20] = 32'h206c656e; end
  initial begin words[21] = 32'h656d616e; words[22] = 32'h6f64223d; words[23] = 32'h656c6275; end
  initial begin words[24] = 32'h3233755f; words[25] = 32'h61682022; words[26] = 32'h223d6873; end
  initial begin words[27] = 32'h64613a31; words[28] = 32'h64346238; words[29] = 32'h64333139; end
  initial begin words[30] = 32'h36623234; words[31] = 32'h37373239; words[32] = 32'h39383463; end
  initial begin words[33] = 32'h65363662; words[34] = 32'h64386431; words[35] = 32'h20223666; end
  initial begin words[36] = 32'h6574616c; words[37] = 32'h3d79636e; words[38] = 32'h20223122; end
  initial begin words[39] = 32'h6c2d6469; words[40] = 32'h74696d69; words[41] = 32'h3132223d; end
  initial begin words[42] = 32'h38343734; words[43] = 32'h37343633; words[44] = 32'h200a3e22; end
  initial begin words[45] = 32'h20202020; words[46] = 32'h72613c20; words[47] = 32'h656d7567; end
  initial begin words[48] = 32'h6e20746e; words[49] = 32'h3d656d61; words[50] = 32'h226e6922; end
  initial begin words[51] = 32'h6e696b20; words[52] = 32'h67223d64; words[53] = 32'h61626f6c; end
  initial begin words[54] = 32'h7420226c; words[55] = 32'h3d657079; words[56] = 32'h6e697522; end
  initial begin words[57] = 32'h20222a74; words[58] = 32'h736e6f63; words[59] = 32'h74223d74; end
  initial begin words[60] = 32'h22657572; words[61] = 32'h200a3e2f; words[62] = 32'h20202020; end
  initial begin words[63] = 32'h72613c20; words[64] = 32'h656d7567; words[65] = 32'h6e20746e; end
  initial begin words[66] = 32'h3d656d61; words[67] = 32'h74756f22; words[68] = 32'h696b2022; end
  initial begin words[69] = 32'h223d646e; words[70] = 32'h626f6c67; words[71] = 32'h20226c61; end
  initial begin words[72] = 32'h65707974; words[73] = 32'h6975223d; words[74] = 32'h222a746e; end
  initial begin words[75] = 32'h79616d20; words[76] = 32'h65766f2d; words[77] = 32'h70616c72; end
  initial begin words[78] = 32'h2230223d; words[79] = 32'h200a3e2f; words[80] = 32'h20202020; end
  initial begin words[81] = 32'h6e693c20; words[82] = 32'h20747570; words[83] = 32'h75677261; end
  initial begin words[84] = 32'h746e656d; words[85] = 32'h2230223d; words[86] = 32'h66666f20; end
  initial begin words[87] = 32'h3d746573; words[88] = 32'h20223022; words[89] = 32'h69727473; end
  initial begin words[90] = 32'h223d6564; words[91] = 32'h73202234; words[92] = 32'h3d6e6170; end
  initial begin words[93] = 32'h2f223422; words[94] = 32'h20200a3e; words[95] = 32'h20202020; end
  initial begin words[96] = 32'h74756f3c; words[97] = 32'h20747570; words[98] = 32'h75677261; end
  initial begin words[99] = 32'h746e656d; words[100] = 32'h2231223d; words[101] = 32'h66666f20; end
  initial begin words[102] = 32'h3d746573; words[103] = 32'h20223022; words[104] = 32'h69727473; end
  initial begin words[105] = 32'h223d6564; words[106] = 32'h3e2f2234; words[107] = 32'h2020200a; end
  initial begin words[108] = 32'h6b2f3c20; words[109] = 32'h656e7265; words[110] = 32'h200a3e6c; end
  initial begin words[111] = 32'h3c202020; words[112] = 32'h6e72656b; words[113] = 32'h6e206c65; end
  initial begin words[114] = 32'h3d656d61; words[115] = 32'h64646122; words[116] = 32'h3233665f; end
  initial begin words[117] = 32'h61682022; words[118] = 32'h223d6873; words[119] = 32'h63623a31; end
  initial begin words[120] = 32'h36303666; words[121] = 32'h32643161; words[122] = 32'h65353534; end
  initial begin words[123] = 32'h37613230; words[124] = 32'h35396234; words[125] = 32'h30313832; end
  initial begin words[126] = 32'h65326239; words[127] = 32'h20226434; words[128] = 32'h6574616c; end
  initial begin words[129] = 32'h3d79636e; words[130] = 32'h20223722; words[131] = 32'h6c2d6469; end
  initial begin words[132] = 32'h74696d69; words[133] = 32'h3132223d; words[134] = 32'h38343734; end
  initial begin words[135] = 32'h37343633; words[136] = 32'h200a3e22; words[137] = 32'h20202020; end
  initial begin words[138] = 32'h72613c20; words[139] = 32'h656d7567; words[140] = 32'h6e20746e; end
  initial begin words[141] = 32'h3d656d61; words[142] = 32'h74756f22; words[143] = 32'h696b2022; end
  initial begin words[144] = 32'h223d646e; words[145] = 32'h626f6c67; words[146] = 32'h20226c61; end
  initial begin words[147] = 32'h65707974; words[148] = 32'h6c66223d; words[149] = 32'h2a74616f; end
  initial begin words[150] = 32'h616d2022; words[151] = 32'h766f2d79; words[152] = 32'h616c7265; end
  initial begin words[153] = 32'h31223d70; words[154] = 32'h2f223220; words[155] = 32'h20200a3e; end
  initial begin words[156] = 32'h20202020; words[157] = 32'h6772613c; words[158] = 32'h6e656d75; end
  initial begin words[159] = 32'h616e2074; words[160] = 32'h223d656d; words[161] = 32'h6b202261; end
  initial begin words[162] = 32'h3d646e69; words[163] = 32'h6f6c6722; words[164] = 32'h226c6162; end
  initial begin words[165] = 32'h70797420; words[166] = 32'h66223d65; words[167] = 32'h74616f6c; end
  initial begin words[168] = 32'h6320222a; words[169] = 32'h74736e6f; words[170] = 32'h7274223d; end
  initial begin words[171] = 32'h2f226575; words[172] = 32'h20200a3e; words[173] = 32'h20202020; end
  initial begin words[174] = 32'h6772613c; words[175] = 32'h6e656d75; words[176] = 32'h616e2074; end
  initial begin words[177] = 32'h223d656d; words[178] = 32'h6b202262; words[179] = 32'h3d646e69; end
  initial begin words[180] = 32'h6f6c6722; words[181] = 32'h226c6162; words[182] = 32'h70797420; end
  initial begin words[183] = 32'h66223d65; words[184] = 32'h74616f6c; words[185] = 32'h6320222a; end
  initial begin words[186] = 32'h74736e6f; words[187] = 32'h7274223d; words[188] = 32'h2f226575; end
  initial begin words[189] = 32'h20200a3e; words[190] = 32'h20202020; words[191] = 32'h706e693c; end
  initial begin words[192] = 32'h61207475; words[193] = 32'h6d756772; words[194] = 32'h3d746e65; end
  initial begin words[195] = 32'h20223122; words[196] = 32'h7366666f; words[197] = 32'h223d7465; end
  initial begin words[198] = 32'h73202230; words[199] = 32'h64697274; words[200] = 32'h34223d65; end
  initial begin words[201] = 32'h70732022; words[202] = 32'h223d6e61; words[203] = 32'h3e2f2234; end
  initial begin words[204] = 32'h2020200a; words[205] = 32'h3c202020; words[206] = 32'h75706e69; end
  initial begin words[207] = 32'h72612074; words[208] = 32'h656d7567; words[209] = 32'h223d746e; end
  initial begin words[210] = 32'h6f202232; words[211] = 32'h65736666; words[212] = 32'h30223d74; end
  initial begin words[213] = 32'h74732022; words[214] = 32'h65646972; words[215] = 32'h2234223d; end
  initial begin words[216] = 32'h61707320; words[217] = 32'h34223d6e; words[218] = 32'h0a3e2f22; end
  initial begin words[219] = 32'h20202020; words[220] = 32'h6f3c2020; words[221] = 32'h75707475; end
  initial begin words[222] = 32'h72612074; words[223] = 32'h656d7567; words[224] = 32'h223d746e; end
  initial begin words[225] = 32'h6f202230; words[226] = 32'h65736666; words[227] = 32'h30223d74; end
  initial begin words[228] = 32'h74732022; words[229] = 32'h65646972; words[230] = 32'h2234223d; end
  initial begin words[231] = 32'h200a3e2f; words[232] = 32'h3c202020; words[233] = 32'h72656b2f; end
  initial begin words[234] = 32'h3e6c656e; words[235] = 32'h3c20200a; words[236] = 32'h6568732f; end
  initial begin words[237] = 32'h0a3e6c6c; words[238] = 32'h616d2f3c; words[239] = 32'h6566696e; end
  initial begin words[240] = 32'h0a3e7473; end
endmodule

`default_nettype wire
