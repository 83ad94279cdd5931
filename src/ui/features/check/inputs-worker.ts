import { INPUT_JOBS } from '../../../core/runs/check/inputs/jobs.ts';
import { serveJobs } from '../../workers/job-worker.ts';

serveJobs(INPUT_JOBS);
