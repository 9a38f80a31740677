#include "learn/loss.h"

#include <math.h>

#include "learn/random.h"

/* A loss finds its slopes as it goes, and saves them. */
struct loss {
	struct tensor *out;
	float *slopes;
	uint32_t *trues, *falses;
	uint32_t true_count, false_count;
};

static void loss_backward(const struct tape *tape G_GNUC_UNUSED, const struct operation *op)
{
	row_add(op->in[0]->grad, op->out->grad[0], op->saved, op->in[0]->rows);
}

static bool loss_start(struct loss *loss, struct tape *tape, struct tensor *scores,
		       const bool *is_true)
{
	*loss = (struct loss){
		.slopes = tape_alloc(tape, scores->rows, sizeof(float)),
		.trues = tape_alloc(tape, scores->rows, sizeof(uint32_t)),
		.falses = tape_alloc(tape, scores->rows, sizeof(uint32_t)),
	};
	for (uint32_t row = 0; row < scores->rows; row++) {
		if (is_true[row])
			loss->trues[loss->true_count++] = row;
		else
			loss->falses[loss->false_count++] = row;
	}
	if (!loss->true_count || !loss->false_count)
		return false;
	loss->out = tape_record(
		tape, 1, 1,
		(struct operation){ loss_backward, .in = { scores }, .saved = loss->slopes });
	return true;
}

struct tensor *loss_ranknet(struct tape *tape, struct tensor *scores, const bool *is_true,
			    uint32_t max_pairs)
{
	struct loss loss;
	uint32_t all, pairs;

	if (!loss_start(&loss, tape, scores, is_true))
		return NULL;
	all = loss.true_count * loss.false_count;
	pairs = MIN(all, max_pairs);
	for (uint32_t i = 0; i < pairs; i++) {
		uint32_t pair = pairs == all ? i : random_below(&tape->random, all);
		uint32_t better = loss.trues[pair % loss.true_count];
		uint32_t worse = loss.falses[pair / loss.true_count];
		float gap = scores->value[better] - scores->value[worse];
		float slope = 1 / (1 + expf(gap)) / pairs;

		loss.out->value[0] += (MAX(-gap, 0) + log1pf(expf(-fabsf(gap)))) / pairs;
		loss.slopes[better] -= slope;
		loss.slopes[worse] += slope;
	}
	return loss.out;
}

static float *log_softmax(struct tape *tape, const struct tensor *scores, float temperature)
{
	float *logs = tape_alloc(tape, scores->rows, sizeof(float)), peak = -INFINITY, sum = 0;

	for (uint32_t row = 0; row < scores->rows; row++)
		peak = MAX(peak, scores->value[row]);
	for (uint32_t row = 0; row < scores->rows; row++) {
		logs[row] = (scores->value[row] - peak) / temperature;
		sum += expf(logs[row]);
	}
	for (uint32_t row = 0; row < scores->rows; row++)
		logs[row] -= logf(sum);
	return logs;
}

struct tensor *loss_focal(struct tape *tape, struct tensor *scores, const bool *is_true,
			  struct focal focal)
{
	float entropy = 0, hit = 0, miss, factor, factor_slope, *logs, *targets;
	struct loss loss;

	if (!loss_start(&loss, tape, scores, is_true))
		return NULL;
	logs = log_softmax(tape, scores, focal.temperature);
	targets = tape_alloc(tape, scores->rows, sizeof(float));
	for (uint32_t row = 0; row < scores->rows; row++) {
		float share = (float)is_true[row] / loss.true_count;

		targets[row] = (1 - focal.smoothing) * share + focal.smoothing / scores->rows;
		entropy -= targets[row] * logs[row];
		hit += share * expf(logs[row]);
	}
	miss = MAX(1 - hit, 1e-6f);
	factor = powf(miss, focal.focus);
	factor_slope = -focal.focus * factor / miss;
	loss.out->value[0] = factor * entropy;
	for (uint32_t row = 0; row < scores->rows; row++) {
		float p = expf(logs[row]),
		      hit_slope = p * ((float)is_true[row] / loss.true_count - hit);

		loss.slopes[row] =
			(factor * (p - targets[row]) + entropy * factor_slope * hit_slope) /
			focal.temperature;
	}
	return loss.out;
}

struct tensor *loss_margin(struct tape *tape, struct tensor *scores, const bool *is_true,
			   float margin)
{
	struct loss loss;
	uint32_t pairs;

	if (!loss_start(&loss, tape, scores, is_true))
		return NULL;
	pairs = loss.true_count * loss.false_count;
	for (uint32_t pair = 0; pair < pairs; pair++) {
		uint32_t better = loss.trues[pair % loss.true_count];
		uint32_t worse = loss.falses[pair / loss.true_count];
		float lack = margin - (scores->value[better] - scores->value[worse]);

		if (lack <= 0)
			continue;
		loss.out->value[0] += lack / pairs;
		loss.slopes[better] -= 1.0f / pairs;
		loss.slopes[worse] += 1.0f / pairs;
	}
	return loss.out;
}
