import { byId } from '../shared/dom.ts';
import './reads.ts';
import { drawOrders, expose } from './shop.ts';
import './writes.ts';

byId('command').textContent = `toolscope check ${location.href} --yes`;
drawOrders();
expose();
