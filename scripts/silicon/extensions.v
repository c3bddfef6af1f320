// The extensions' units, and the primitives of custom operations. They are models for sizing: the
// data paths have their true widths, but special values and control are left out.

// Fused multiply-add in three stages, which also adds, multiplies, compares and converts; and one
// step of division or square root.
module fpu(input clock, input [31:0] a, b, c, input [2:0] op, output reg [31:0] y);
    wire [23:0] ma = {|a[30:23], a[22:0]}, mb = {|b[30:23], b[22:0]}, mc = {|c[30:23], c[22:0]};
    wire [9:0] exponent = a[30:23] + b[30:23] - 10'd100, distance = exponent - c[30:23];
    reg [47:0] product;
    reg [73:0] addend, sum;
    reg [9:0] exponent1, exponent2;
    reg subtract, sign;
    wire [74:0] total = subtract ? addend - product : addend + product;
    reg [25:0] remainder, quotient;
    wire [26:0] trial = {remainder, 1'b0} - (op[0] ? {quotient, 1'b1} : mb);

    reg [73:0] normal;
    reg [6:0] zeros;
    integer i;
    always @* begin
        normal = sum;
        for (i = 6; i >= 0; i = i - 1) begin
            zeros[i] = normal >> (74 - (1 << i)) == 0;
            if (zeros[i]) normal = normal << (1 << i);
        end
    end
    wire [7:0] scale = exponent2 - zeros;
    wire [30:0] rounded = {scale, normal[72:50]} + (normal[49] & (normal[50] | |normal[48:0]));

    always @(posedge clock) begin
        product <= ma * mb;
        addend <= (op == 1 ? {a, 42'b0} : op == 2 ? {quotient, 48'b0} : {mc, 50'b0}) >> distance[6:0];
        subtract <= a[31] ^ b[31] ^ c[31];
        exponent1 <= exponent;
        sum <= total[74] ? -total[73:0] : total[73:0];
        sign <= total[74] ^ subtract;
        exponent2 <= exponent1;
        remainder <= op == 3 ? ma : trial[26] ? remainder << 1 : trial[25:0];
        quotient <= {quotient[24:0], !trial[26]};
        y <= op == 4 ? a[30:0] < b[30:0] : op == 5 ? sum[31:0] : {sign, rounded};
    end
endmodule

// A whole multiplier under `mac`: a product of halves or of words, plus a third word. It gives the
// sum's low or high word, or saturates it.
module mac(input [31:0] a, b, c, input [7:0] op, output [31:0] y);
    wire signs = op[3], whole = op[5], high = op[6], saturates = op[7];
    wire [15:0] half_a = op[0] ? a[31:16] : a[15:0], half_b = op[1] ? b[31:16] : b[15:0];
    wire [31:0] left = op[2] ? a : {{16{signs & half_a[15]}}, half_a};
    wire [31:0] right = whole ? b : op[4] ? {half_b, 16'b0} : {{16{signs & half_b[15]}}, half_b};
    wire [31:0] for_left = {32{signs & left[31]}} & right, for_right = {32{signs & right[31]}} & left;
    wire [63:0] addend = {{32{saturates & signs & c[31]}}, c};
    wire [63:0] sum = left * right + addend - {for_left, 32'b0} - {for_right, 32'b0};
    wire fits = sum[63:32] == {32{signs & sum[31]}};
    assign y = high ? sum[63:32] : fits | !saturates ? sum[31:0] : {!signs | sum[63], {31{!(signs & sum[63])}}};
endmodule

// What an ALU gains under `mac`: the shift of a register pair, and the saturation of that or of the
// ALU's own result to a word, a halfword or a byte.
module saturation(input [31:0] a, c, input [5:0] count, input [32:0] own, input [3:0] op, output [31:0] y);
    wire signs = op[0];
    wire signed [64:0] shifted = $signed({signs & c[31], c, a}) >>> count;
    wire [64:0] wide = op[1] ? shifted : {{32{own[32]}}, own};
    wire [31:0] most = (op[3] ? 32'hff : op[2] ? 32'hffff : 32'hffffffff) >> signs;
    wire fits = ~|((wide ^ {65{signs & wide[64]}}) & ~{33'b0, most});
    assign y = fits ? wide[31:0] : !wide[64] ? most : {32{signs}} & ~most;
endmodule

// What an ALU gains: sums, differences, comparisons and selection by lane, and a byte permutation.
module simd(input [31:0] a, b, c, input [3:0] op, output reg [31:0] y);
    reg [35:0] sums;
    reg [7:0] lane_a, lane_b, lane_sum;
    reg carry, less;
    integer i;
    always @* begin
        carry = 0;
        for (i = 0; i < 4; i = i + 1) begin
            sums[9*i+:9] = a[8*i+:8] + {1'b0, {8{|op[2:0]}} ^ b[8*i+:8]} +
                           (op[3] & i[0] ? carry : |op[2:0]);
            carry = sums[9*i+8];
        end
        for (i = 0; i < 4; i = i + 1) begin
            {lane_a, lane_b, lane_sum} = {a[8*i+:8], b[8*i+:8], sums[9*i+:8]};
            less = !(op[3] ? sums[9*(i|1)+8] : sums[9*i+8]);
            case (op[2:0])
                2, 3: y[8*i+:8] = less ^ op[0] ? lane_a : lane_b;
                4: y[8*i+:8] = less ? -lane_sum : lane_sum;
                5: y[8*i+:8] = {8{less}};
                6: y[8*i+:8] = c[8*i+7] ? lane_a : lane_b;
                7: y[8*i+:8] = {b, a} >> {c[8*i+:3], 3'b0};
                default: y[8*i+:8] = lane_sum;
            endcase
        end
    end
endmodule

// A stack of four hardware loops: first address, last address and count.
module loop(input clock, push, input [19:0] pc, last, input [31:0] count,
            output again, output [19:0] first);
    reg [4*72-1:0] stack;
    wire at_end = pc == stack[51:32];
    assign again = at_end & stack[31:0] != 1, first = stack[71:52];
    always @(posedge clock)
        if (push) stack <= {stack, pc, last, count};
        else if (again) stack[31:0] <= stack[31:0] - 1;
        else if (at_end) stack <= stack >> 72;
endmodule

module custom_add(input [31:0] a, b, output [31:0] y);
    assign y = a + b;
endmodule

module custom_logic(input [31:0] a, b, output [31:0] y);
    assign y = a ^ b;
endmodule

module custom_shift(input [31:0] a, input [4:0] b, output [31:0] y);
    assign y = a << b;
endmodule

module custom_compare(input [31:0] a, b, output y);
    assign y = a < b;
endmodule

module custom_select(input [31:0] a, b, input p, output [31:0] y);
    assign y = p ? a : b;
endmodule

module custom_multiply(input [31:0] a, b, output [31:0] y);
    assign y = a * b;
endmodule

// 256 bytes with no pattern for synthesis to exploit.
module custom_table(input [7:0] a, output [7:0] y);
    reg [7:0] bytes[0:255];
    reg [31:0] state;
    integer i;
    initial begin
        state = 1;
        for (i = 0; i < 256; i = i + 1) begin
            state = state * 1664525 + 1013904223;
            bytes[i] = state[31:24];
        end
    end
    assign y = bytes[a];
endmodule
